"""A kernel's PTX as C that one thread runs, following NVIDIA's "Parallel Thread Execution ISA".

It knows only the instructions that our kernels use, none of which lets threads communicate. Every
register is 64 bits, which an instruction reads as its own type.
"""

import re

PRELUDE = """
#include <math.h>
#include <stdint.h>
#include <string.h>
typedef int8_t s8; typedef int16_t s16; typedef int32_t s32; typedef int64_t s64;
typedef uint8_t u8, b8, pred; typedef uint16_t u16, b16;
typedef uint32_t u32, b32; typedef uint64_t u64, b64;
typedef float f32; typedef double f64;
#define AS(to, from, value) (((union { from given; to read; }) { .given = (value) }).read)
#define ALIGNED(address, size) if ((address) % (size)) return 1;
"""
OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "div": "/", "rem": "%", "and": "&", "or": "|", "xor": "^",
    "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
}  # fmt: skip
UNORDERED = {"equ": "ne", "neu": "eq", "ltu": "ge", "leu": "gt", "gtu": "le", "geu": "lt"}
TYPE = re.compile(r"[subf](8|16|32|64)|pred")


def translate(ptx):
    """C for `int run(parameters, block, threads in a block, thread)`, which gives 1 on a fault."""
    ptx = re.sub(r"//.*", "", ptx)
    head, parameters, body = re.fullmatch(r"(.*)\.entry \S+\((.*?)\)(.*)", ptx, re.S).groups()
    lines = [PRELUDE]
    for align, name, size, values in re.findall(
        r"\.const \.align (\d+) \.b8 (\S+)\[(\d+)\] = (\{.*?\})", head
    ):
        lines.append(f"static const _Alignas({align}) u8 {name}[{size}] = {values};")
    lines.append("int run(void **parameters, u32 r_ctaid_x, u32 r_ntid_x, u32 r_tid_x) {")
    for index, name in enumerate(re.findall(r"\.param \.\w+ ([^\s,]+)", parameters)):
        body = body.replace(f"[{name}]", f"[parameters[{index}]]")
    registers = set(re.findall(r"%(\w+)(?![\w.<])", body))
    lines.append(f"u64 {', '.join(f'r_{name}' for name in registers)};")
    lines += [_statement(line.strip().rstrip(";")) for line in body.splitlines()]
    return "\n".join([*lines, "}"])


def _statement(text):
    if local := re.fullmatch(r"\.local \.align (\d+) \.b8\s+(\S+)\[(\d+)\]", text):
        align, name, size = local.groups()
        return f"_Alignas({align}) u8 {name}[{size}]; memset({name}, 0xA5, {size});"
    if text in ("", "{", "}") or text.startswith((".reg", ".pragma")):
        return ""
    if text.endswith(":"):
        return f"{text};"
    negated, guard, opcode, rest = re.fullmatch(r"(?:@(!?)%(\w+) )?(\S+)\s*(.*)", text).groups()
    rest = re.sub(r"%([\w.]+)", lambda name: "r_" + name[1].replace(".", "_"), rest)
    code = _instruction(opcode.split("."), re.findall(r"\{.*?\}|[^,\s]+", rest))
    return f"if ({negated}r_{guard}) {{ {code} }}" if guard else code


def _instruction(opcode, operands):
    name, kinds = opcode[0], [part for part in opcode if TYPE.fullmatch(part)]
    if name == "bra":
        return f"goto {operands[0]};"
    if name == "ret":
        return "return 0;"
    kind, (target, *sources) = kinds[-1], operands
    if name == "ld":
        return _memory(kind, sources[0], target, lambda cell, item: _write(kind, item, cell))
    if name == "st":
        return _memory(kind, target, sources[0], lambda at, item: f"{at} = {_read(kind, item)};")
    if name == "mov" and "{" in target + sources[0]:
        return _halves(_bits(kind) // 2, target, sources[0])
    result, value = _value(opcode, kinds, [_read(kind, each) for each in sources], sources)
    return _write(result, target, value)


def _value(opcode, kinds, values, sources):
    """The type of what an instruction computes, and C for it."""
    name, mode, kind = opcode[0], opcode[1], kinds[-1]
    a, b, c, d = (*values, None, None, None)[:4]
    is_float, single = kind[0] == "f", "f" * (kind == "f32")
    huge = "__int128" if kind[0] == "s" else "unsigned __int128"
    match name:
        case "mov" | "cvta":
            return kind, a
        case "cvt" if mode in ("rn", kinds[0]):
            return kinds[0], a
        case "setp" if mode in UNORDERED:
            return "pred", f"!({a} {OPERATORS[UNORDERED[mode]]} {b})"
        case "setp" if len(values) == 2:
            return "pred", f"{a} {OPERATORS[mode]} {b}"
        case "selp":
            return kind, f"{sources[2]} ? {a} : {b}"
        case "mul" if mode == "hi":
            return kind, f"({huge}) {a} * {b} >> {_bits(kind)}"
        case "mul" | "mad" if mode == "wide":
            wide = f"{kind[0]}{2 * _bits(kind)}"
            return wide, f"({wide}) {a} * {b} + {_read(wide, sources[2]) if c else 0}"
        case "mad" if mode == "lo":
            return kind, f"{a} * {b} + {c}"
        case "shl" | "shr":  # a processor would wrap the distance, which a GPU does not
            distance = f"{_read('u32', sources[1])}"
            distance = f"({distance} < {_bits(kind)} ? {distance} : {_bits(kind)})"
            return kind, f"({huge}) {a} {'<<' if name == 'shl' else '>>'} {distance}"
        case "bfi":
            mask = f"((({huge}) 1 << {d}) - 1 << {c})"
            return kind, f"{b} & ~{mask} | {a} << {c} & {mask}"
        case "min" | "max" if is_float:
            return kind, f"f{name}{single}({a}, {b})"
        case "min" | "max":
            return kind, f"{a} {'<' if name == 'min' else '>'} {b} ? {a} : {b}"
        case "not":
            return kind, f"{'!' if kind == 'pred' else '~'}{a}"
        case "neg":
            return kind, f"-{a}"
        case "abs":
            return kind, f"fabs({a})" if is_float else f"{a} < 0 ? -{a} : {a}"
        case "popc":
            return "u32", f"__builtin_popcountll({a})"
        case "fma" | "sqrt":
            return kind, f"{name}{single}({', '.join(values)})"
        case "rcp":
            return kind, f"1 / {a}"
        case _ if name in OPERATORS:
            return kind, f"{a} {OPERATORS[name]} {b}"
    raise NotImplementedError(f"teach ptx_to_c.py the instruction {'.'.join(opcode)}")


def _memory(kind, address, items, access):
    """A GPU stops at an address that is no multiple of the size, where a processor goes on."""
    items, start = _items(items), f"((u64) {address[1:-1]})"
    accesses = [access(f"(({kind} *) {start})[{at}]", item) for at, item in enumerate(items)]
    return f"ALIGNED({start}, {len(items) * _bits(kind) // 8}) {' '.join(accesses)}"


def _halves(bits, target, source):
    if "{" in target:
        low, high = _items(target)
        return f"{low} = (u{bits}) {source}; {high} = (u{bits}) ({source} >> {bits});"
    low, high = _items(source)
    return f"{target} = (u{bits}) {low} | (u64) (u{bits}) {high} << {bits};"


def _read(kind, operand):
    operand = re.sub(r"^0[fd]([0-9A-F]{8,})$", r"0x\1", operand)
    if kind[0] == "f":
        return f"AS({kind}, u{_bits(kind)}, {operand})"
    return f"(({kind}) (u64) {operand})" if kind != "pred" else f"({operand} != 0)"


def _write(kind, register, value):
    if kind[0] == "f":
        return f"{register} = AS(u{_bits(kind)}, {kind}, {value});"
    return f"{register} = ({kind}) ({value});"


def _items(operand):
    return operand.strip("{}").split(", ")


def _bits(kind):
    return int(kind[1:])
