"""Numba's compiler, less the work that kernels do not need. Other code keeps numba's own."""

import contextlib
import functools
import gc
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from numba import typeof, types
from numba.core import compiler, typed_passes, typing, untyped_passes
from numba.core.registry import cpu_target
from numba.extending import models, register_model

from rummy_env.engine.backends.cpu_linking import EngineLibrary, InnerLibrary, KernelLibrary
from rummy_env.engine.jit import INNER_FUNCTIONS, OPTIONS

_NEEDLESS_PASSES = (
    # For Python that kernels do not use: `with`, closures, `raise` and expressions of whole arrays.
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteDynamicRaises,
    typed_passes.NopythonRewrites,
    # For reference counts, which kernels do not keep, and for `inspect_types`.
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
)


class _LeanCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        # The target context is already this compiler's own copy.
        self.state.typingctx = self.state.targetctx.typing_context = _TYPING
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class KernelCompiler(_LeanCompiler):
    """The `pipeline_class` for a function that Python calls."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        in_engine = function.__module__.startswith("rummy_env.engine.")
        library = EngineLibrary if in_engine else KernelLibrary
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with _collector_paused():
            return super().compile_extra(function)

    # CPython maps and unmaps memory whenever a call crosses the end of a block of frames, which a
    # compiler's recursion does all the time. A huge frame gets a block with room for all of it.
    compile_extra.__code__ = compile_extra.__code__.replace(co_stacksize=1 << 16)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Most of what compiling makes is kept, so looking through it for garbage is time lost."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@functools.cache
def _compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """An `inner` function for these types, ready for other compiled code to call."""
    flags: Any = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, OPTIONS | {"nopython": True})
    flags.no_compile = flags.no_cpython_wrapper = True
    context = cpu_target.target_context
    library = InnerLibrary(context.codegen(), function.__qualname__)
    lean = _LeanCompiler(context.typing_context, context, library, arguments, None, flags, {})
    result = lean.compile_extra(function)
    context.insert_user_function(library, result.fndesc, [library])
    return result


class _InnerFunction(types.Callable, types.Opaque):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        super().__init__(f"inner({function.__qualname__})")

    @property
    def key(self) -> Callable[..., Any]:
        return self._function

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        parameters = inspect.signature(self._function)
        in_order = typing.fold_arguments(
            parameters,
            arguments,
            keywords,
            normal_handler=lambda _, __, given: _widened(given),
            default_handler=lambda _, __, default: typeof(default),
            stararg_handler=None,
        )
        return _compiled(self._function, in_order).signature.replace(pysig=parameters)

    def get_impl_key(self, signature: Any) -> Any:
        return _compiled(self._function, signature.args).library

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True


class _Builtin(types.Function):
    """An operator or a built-in function. Its many overloads are searched once for each use."""

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return super().get_call_type(context, arguments, keywords)
        if self.typing_key in (min, max, int):  # numba compiles these anew for each width
            arguments = map(_widened, arguments)
        return self._call_type(tuple(arguments))

    @functools.cache  # noqa: B019 - numba keeps its types for good in any case
    def _call_type(self, arguments: tuple[Any, ...]) -> Any:
        return super().get_call_type(_TYPING, arguments, {})


register_model(_InnerFunction)(models.OpaqueModel)
register_model(_Builtin)(models.OpaqueModel)


class _TypingContext(typing.Context):
    """Numba's own, but that it gives functions the two types above."""

    def __init__(self) -> None:
        self.__dict__ = vars(cpu_target.typing_context)

    def resolve_value_type(self, value: Any) -> Any:
        if inspect.isfunction(value) and value in INNER_FUNCTIONS:
            return _InnerFunction(value)
        if inspect.isbuiltin(value) or value is int:
            return _builtin(value)
        return super().resolve_value_type(value)


_TYPING = _TypingContext()


@functools.cache
def _builtin(function: Callable[..., Any]) -> Any:
    usual = cpu_target.typing_context.resolve_value_type(function)
    return _Builtin(usual.templates) if isinstance(usual, types.Function) else usual


def _widened(given: Any) -> Any:
    """Numba's arithmetic widens integers anyway, so one compilation can serve every width."""
    given = types.unliteral(given)
    return types.int64 if given in types.signed_domain else given
