"""Column types that every reader of Parquet accepts, and fitting values to them without loss."""

import functools
from collections.abc import Iterable
from typing import Any

import msgspec
import pyarrow as pa
from pyarrow import types

_DEEPEST = 12
_MOST_FIELDS = 500  # an object with more keys than this is a dictionary, not a record
_NULL, _STRING, _INTEGER, _FLOAT = pa.null(), pa.string(), pa.int64(), pa.float64()
_JSON_TYPES = {str: _STRING, bool: pa.bool_(), int: _INTEGER, float: _FLOAT}
_CANNOT_CONVERT = (pa.ArrowException, ValueError, TypeError, OverflowError)


def is_text(kind: pa.DataType) -> bool:
    return storable(kind) in (_STRING, pa.binary())


def to_json(value: Any) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


def type_of(value: Any, depth: int = 0) -> pa.DataType:
    """The type of a JSON value. A string is a string, however like a date it looks."""
    if isinstance(value, dict) and depth < _DEEPEST and len(value) <= _MOST_FIELDS:
        return pa.struct({name: type_of(item, depth + 1) for name, item in value.items()})
    if isinstance(value, list) and depth < _DEEPEST:
        return pa.list_(common_type(type_of(item, depth + 1) for item in value[:100]))
    return _JSON_TYPES.get(type(value), _NULL)


def common_type(kinds: Iterable[pa.DataType]) -> pa.DataType:
    """A type that holds them all or, where they conflict, the earliest."""
    return functools.reduce(_merge, kinds, _NULL)


def _merge(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second or second == _NULL:
        return first
    if first == _NULL:
        return second
    if types.is_struct(first) and types.is_struct(second):
        fields = {field.name: field.type for field in first}
        for field in second:
            fields[field.name] = _merge(fields.get(field.name, _NULL), field.type)
        return pa.struct(list(fields.items())[:_MOST_FIELDS])
    if types.is_list(first) and types.is_list(second):
        return pa.list_(_merge(first.value_type, second.value_type))
    if _is_number(first) and _is_number(second):
        return _INTEGER if types.is_integer(first) and types.is_integer(second) else _FLOAT
    return first


def _is_number(kind: pa.DataType) -> bool:
    return types.is_integer(kind) or types.is_floating(kind)


def _is_list(kind: pa.DataType) -> bool:
    return types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind)


def storable(kind: pa.DataType, *, null: pa.DataType = _STRING) -> pa.DataType:
    """The nearest type that Spark, pandas and DuckDB all read. `null` replaces the null type."""
    if isinstance(kind, pa.BaseExtensionType):
        return storable(kind.storage_type, null=null)
    if types.is_dictionary(kind):
        return storable(kind.value_type, null=null)
    if _is_list(kind):
        return pa.list_(storable(kind.value_type, null=null))
    if types.is_map(kind):
        return pa.map_(storable(kind.key_type), storable(kind.item_type))
    if types.is_struct(kind):
        # Spark refuses names that differ only in case, and Parquet a struct without fields.
        fields: dict[str, tuple[str, pa.DataType]] = {}
        for field in kind:
            fields.setdefault(field.name.lower(), (field.name, storable(field.type, null=null)))
        return pa.struct(fields.values()) if fields else null
    if types.is_timestamp(kind):
        return pa.timestamp("ms" if kind.unit in ("s", "ms") else "us", kind.tz)
    if types.is_time(kind) or (types.is_decimal(kind) and kind.precision > 38):
        return _STRING
    return null if kind == _NULL else _PLAINER.get(kind, kind)


_PLAINER = {
    pa.large_string(): _STRING,
    pa.string_view(): _STRING,
    pa.large_binary(): pa.binary(),
    pa.binary_view(): pa.binary(),
    pa.float16(): pa.float32(),
    pa.date64(): pa.date32(),
}


def fit(values: pa.Array | list[Any], kind: pa.DataType) -> tuple[pa.Array, dict[int, Any]]:
    """The values as an array of `kind`, and by row the originals that it cannot hold exactly."""
    if isinstance(values, pa.Array):
        if values.type == kind:
            return values, {}
        if _widens(values.type, kind):
            try:
                return values.cast(kind), {}
            except _CANNOT_CONVERT:
                pass
        values = values.to_pylist()
    if kind == _STRING and all(value is None or type(value) is str for value in values):
        return pa.array(values, kind), {}
    pairs = list(map(_fitter(kind), values))
    misfits = {row: values[row] for row, (_, exact) in enumerate(pairs) if not exact}
    return pa.array([fitted for fitted, _ in pairs], kind), misfits


def _widens(source: pa.DataType, target: pa.DataType) -> bool:
    """Whether a checked cast keeps every value. Arrow would also parse strings and drop fields."""
    if types.is_struct(source) and types.is_struct(target):
        names = [field.name for field in target]
        return [field.name for field in source] == names and all(
            _widens(field.type, target.field(field.name).type) for field in source
        )
    if _is_list(source) and types.is_list(target):
        return _widens(source.value_type, target.value_type)
    if types.is_map(source) and types.is_map(target):
        keys = _widens(source.key_type, target.key_type)
        return keys and _widens(source.item_type, target.item_type)
    source = storable(source, null=_NULL)
    whole = types.is_integer(source) and _is_number(target)
    return source in (target, _NULL) or whole or (_is_number(source) and target == _FLOAT)


@functools.lru_cache(maxsize=4096)
def _fitter(kind: pa.DataType) -> Any:
    """A function from a value to as much of it as `kind` holds, and whether that is all."""
    if types.is_struct(kind):
        fields = {field.name: _fitter(field.type) for field in kind}

        def fit_record(value: Any) -> tuple[Any, bool]:
            if not isinstance(value, dict):
                return None, value is None
            pairs = {name: fields[name](item) for name, item in value.items() if name in fields}
            exact = len(pairs) == len(value) and all(exact for _, exact in pairs.values())
            return {name: fitted for name, (fitted, _) in pairs.items()}, exact

        return fit_record
    if types.is_list(kind):
        fit_item = _fitter(kind.value_type)

        def fit_list(value: Any) -> tuple[Any, bool]:
            if not isinstance(value, list):
                return None, value is None
            pairs = list(map(fit_item, value))
            return [fitted for fitted, _ in pairs], all(exact for _, exact in pairs)

        return fit_list
    native = next((python for python, arrow in _JSON_TYPES.items() if arrow == kind), None)
    is_boolean = types.is_boolean(kind)

    def fit_scalar(value: Any) -> tuple[Any, bool]:
        if value is None or (type(value) is native and not _is_huge(value)):
            return value, True
        try:
            fitted = pa.scalar(value, kind).as_py()
        except _CANNOT_CONVERT:
            return None, False
        exact = fitted == value and isinstance(value, bool) == is_boolean
        # A time keeps its microseconds in the column, though its nanoseconds do not fit.
        return fitted if exact or hasattr(value, "nanosecond") else None, exact

    return fit_scalar


def _is_huge(value: Any) -> bool:
    return type(value) is int and abs(value) >= 2**63
