"""What a change takes away from programs that were written against a snapshot. Additions are no break."""

import math

from tests.released.surface import NEEDS

CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")


def of_lines(then, now):
    then, now = set(then), set(now)
    lost = [f"lost: {line}" for line in then - now if NEEDS not in line]
    return sorted(lost + [f"new: {line}" for line in now - then if NEEDS in line and line.split(NEEDS)[0] in then])


def of_openapi(then, now):
    found = []
    for path, methods in then["paths"].items():
        for method, old in methods.items():
            route = f"{method.upper()} {path}"
            if (new := now["paths"].get(path, {}).get(method)) is None:
                found.append(f"{route} is gone")
                continue
            found += Comparison(then, now, is_taken=True).breaks(route, _request(old), _request(new))
            found += Comparison(then, now, is_taken=False).breaks(route, _answers(old), _answers(new))
    return found


def of_messages(then, now):
    found = []
    for way, schemas in then.items():
        for name, old in schemas.items():
            new = now[way].get(name)
            found += Comparison(old, new, way == "takes").breaks(name, old, new) if new else [f"{name} is gone"]
    return found


def _request(operation):
    """Its parameters and bodies as the schema of one object."""
    parameters, body = operation.get("parameters", []), operation.get("requestBody", {})
    parts = {each["name"]: each["schema"] for each in parameters}
    parts |= {media: each.get("schema", {}) for media, each in body.get("content", {}).items()}
    needed = [each["name"] for each in parameters if each.get("required")] + ["a body"] * body.get("required", False)
    return {"properties": parts, "required": needed}


def _answers(operation):
    return {
        "properties": {
            f"{status} {media}": each.get("schema", {})
            for status, answer in operation["responses"].items()
            if status.startswith("2")
            for media, each in answer.get("content", {"empty": {}}).items()
        }
    }


class Comparison:
    """Of two JSON schemas. What is taken may only widen; what is sent keeps its fields and their types."""

    def __init__(self, old_document, new_document, is_taken):
        self.old_document, self.new_document, self.is_taken = old_document, new_document, is_taken
        self.under_way = set()

    def breaks(self, place, old, new):
        if (pair := (id(old), id(new))) in self.under_way:  # a schema that holds itself
            return []
        self.under_way.add(pair)
        olds, news, found = _forms(old, self.old_document), _forms(new, self.new_document), []
        for form in olds:
            tries = [self._of_forms(place, form, each) for each in news if _is_like(form, each)]
            is_spared = not self.is_taken and form.get("type") == "null"
            found += min(tries, key=len, default=[] if is_spared else [f"{place} is no longer {_sort(form)}"])
        if not self.is_taken:
            plain = (form for form in news if form.get("type") != "object")
            found += [
                f"{place} may now be {_sort(form)}" for form in plain if not any(_is_like(form, each) for each in olds)
            ]
        self.under_way.remove(pair)
        return found

    def _of_forms(self, place, old, new):
        found = []
        for name, inner in old.get("properties", {}).items():
            kept = new.get("properties", {}).get(name)
            found += [f"{place} has lost {name}"] if kept is None else self.breaks(f"{place} {name}", inner, kept)
        if "items" in old and "items" in new:
            found += self.breaks(f"{place}[]", old["items"], new["items"])
        was_sure, is_sure = set(old.get("required", ())), set(new.get("required", ()))
        if not self.is_taken:
            return found + [f"{place} may now lack {name}" for name in was_sure - is_sure]
        found += [f"{place} now needs {name}" for name in is_sure - was_sure]
        if _choices(new) is not None and not set(_choices(old) or [...]) <= set(_choices(new)):
            found.append(f"{place} takes fewer values")
        found += [f"{place} has a lower {key}" for key in CEILINGS if new.get(key, math.inf) < old.get(key, math.inf)]
        return found + [
            f"{place} has a higher {key}" for key in FLOORS if new.get(key, -math.inf) > old.get(key, -math.inf)
        ]


def _forms(schema, document):
    if "$ref" in schema:
        target = document
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        return _forms(target, document)
    inner = schema.get("anyOf") or schema.get("oneOf")
    return [form for each in inner for form in _forms(each, document)] if inner else [schema]


def _is_like(old, new):
    return (
        old.get("type") == new.get("type")
        or "type" not in new
        or (old.get("type"), new["type"]) == ("integer", "number")
    )


def _sort(form):
    return form.get("type", "anything")


def _choices(form):
    return [form["const"]] if "const" in form else form.get("enum")
