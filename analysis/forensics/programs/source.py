"""What one program stores for later programs, and what it takes from earlier ones.

A program runs as the body of a function, so its own variables die with it. It keeps a value by assigning to
something that it did not declare: `globalThis.name`, `state.name`, `bot.name` or a bare `name`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "class", "method_definition")
BUILT_IN = frozenset(
    ("bot", "console", "Math", "JSON", "Object", "Array", "Promise", "Date", "mcData", "goals")
)
DEEPEST = 200
"""Levels of nesting. Matching is quadratic in the depth."""
PATTERNS = """
(variable_declarator name: (identifier) @declared)
(variable_declarator
  value: [(identifier) (member_expression) (binary_expression) (parenthesized_expression)]) @alias
(variable_declarator name: (identifier) @function value: [(arrow_function) (function_expression)])
(function_declaration name: (identifier) @function)
(generator_function_declaration name: (identifier) @function)
(class_declaration name: (identifier) @function)
(function_expression name: (identifier) @declared)
(formal_parameters (identifier) @declared)
(arrow_function parameter: (identifier) @declared)
(assignment_pattern left: (identifier) @declared)
(array_pattern (identifier) @declared)
(rest_pattern (identifier) @declared)
(pair_pattern value: (identifier) @declared)
(shorthand_property_identifier_pattern) @declared
(catch_clause parameter: (identifier) @declared)
(for_in_statement left: (identifier) @declared)
[(assignment_expression) (augmented_assignment_expression)] @assignment
[(identifier) (shorthand_property_identifier)] @name
(member_expression object: (identifier) @head (#not-eq? @head "bot")) @member
(member_expression object: (member_expression object: (identifier) @head (#not-eq? @head "bot"))) @member
(member_expression object: (member_expression object: (member_expression object: (identifier)))) @member
(subscript_expression index: (string)) @member
(call_expression function: (member_expression object: (identifier) @head (#eq? @head "Object"))) @on_object
(member_expression object: (identifier) @bot property: (_) @on_bot (#eq? @bot "bot"))
"""


@dataclass
class Source:
    stored: dict[str, bool] = field(default_factory=dict)
    """Each name that the program keeps, and whether it is a function."""
    used: set[str] = field(default_factory=set)
    """Every outside name that it mentions."""
    functions: set[str] = field(default_factory=set)
    """The functions that it declares for itself."""


@cache
def _tools() -> tuple[Parser, Query]:
    language = Language(tree_sitter_javascript.language())
    return Parser(language), Query(language, PATTERNS)


def read(code: str) -> Source:
    """Code with syntax errors is read as far as it parses."""
    parser, patterns = _tools()
    tree = parser.parse(code.encode(errors="replace"))
    cursor = QueryCursor(patterns)
    cursor.set_max_start_depth(DEEPEST)
    return _Reader(cursor.captures(tree.root_node)).source


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _texts(nodes: Iterable[Node]) -> set[str]:
    return {text.decode(errors="replace") for text in {node.text for node in nodes} if text}


def _key(node: Node) -> str | None:
    """The name in `a.name`, `a["name"]`, `{name: 1}`, `{name() {}}` or `{name}`."""
    if node.type.startswith("shorthand_property"):
        return _text(node)
    key = next(
        filter(None, map(node.child_by_field_name, ("property", "index", "key", "name", "left"))), None
    )
    return _text(key).strip("'\"") if key and ("property" in key.type or key.type == "string") else None


def _root(node: Node | None) -> str | None:
    """The variable at the head of `a.b.c`, `(a.b ??= {})` or `a.b || {}`."""
    while node and node.type != "identifier":
        inner = node.child_by_field_name("object") or node.child_by_field_name("left")
        node = (
            node.named_child(0)
            if node.type == "parenthesized_expression" and node.named_child_count
            else inner
        )
    return _text(node) or None


class _Reader:
    def __init__(self, captures: dict[str, list[Node]]) -> None:
        self.source = Source(functions=_texts(captures.get("function", ())))
        self.local = self.source.functions | _texts(captures.get("declared", ()))
        self.aliases: set[str] = set()
        for node in sorted(captures.get("alias", ()), key=lambda node: node.start_byte):
            self._alias(node)
        for node in captures.get("assignment", ()):
            self._assignment(node)
        self.source.used |= _texts(captures.get("name", ())) - self.local
        self.source.used |= {f"bot.{name}" for name in _texts(captures.get("on_bot", ()))}
        for node in captures.get("member", ()):
            if self._outside(_root(node)) and (key := _key(node)):
                self.source.used.add(key)
        for node in captures.get("on_object", ()):
            if _text(node.child_by_field_name("function")) == "Object.assign":
                self._assigned(node.child_by_field_name("arguments"))

    def _outside(self, name: str | None) -> bool:
        return name is not None and name not in BUILT_IN and (name not in self.local or name in self.aliases)

    def _alias(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and self._outside(_root(value)):
            self.aliases.add(_text(name))
            if name.type == "object_pattern":
                self.source.used.update(filter(None, map(_key, name.named_children)))

    def _is_function(self, value: Node | None) -> bool:
        return value is not None and (value.type in FUNCTIONS or _text(value) in self.source.functions)

    def _store(self, name: str | None, function: bool) -> None:
        if name:
            self.source.stored[name] = function or self.source.stored.get(name, False)

    def _store_members(self, literal: Node, functions_only: bool) -> None:
        for member in literal.named_children:
            function = self._is_function(member.child_by_field_name("value") or member)
            if function or not functions_only:
                self._store(_key(member), function)

    def _assignment(self, node: Node) -> None:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target is None or value is None:
            return
        function, owner = self._is_function(value), target.child_by_field_name("object")
        if target.type == "identifier":
            name = _text(target) if _text(target) not in self.local else None
        elif _text(owner) == "bot":
            name = f"bot.{_key(target)}" if function else None
        else:
            # A field of something already kept is no new item, but a function hung on it is a new helper.
            direct = _text(owner) == _root(owner) and _text(owner) not in self.aliases
            name = _key(target) if self._outside(_root(owner)) and (direct or function) else None
        self._store(name, function)
        if name and value.type == "object":
            self._store_members(value, functions_only=True)

    def _assigned(self, arguments: Node | None) -> None:
        if arguments is None or not arguments.named_children:
            return
        target, *literals = arguments.named_children
        if self._outside(_root(target)):
            for literal in literals:
                if literal.type == "object":
                    self._store_members(literal, functions_only=_text(target) != _root(target))
