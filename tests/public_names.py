"""A package's public names and their arguments, as lines that a test can pin."""

import inspect


def call(name, function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return f"{name}{inspect.Signature(bare)}"


def public_names(package):
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isfunction(value):
            yield call(name, value)
        elif not inspect.isclass(value) or value.__name__ != name or name in ("Observation", "Bot"):
            yield name
        elif issubclass(value, Exception):
            yield f"{name} is a {value.__base__.__name__}"
        else:
            yield call(name, value)
            fields = vars(value).get("__dataclass_fields__", ())
            for member in vars(value):
                if not member.startswith("_") and member not in fields:
                    found, path = getattr(value, member), f"{name}.{member}"
                    yield call(path, found) if callable(found) else path
