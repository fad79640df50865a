"""Finds a package's error messages that lack an id, by static analysis."""

import ast
from pathlib import Path

# The calls that take a message, with the index and keyword of that argument.
_MESSAGE_PARAMETERS = {
    **dict.fromkeys(["IllegalMove", "Unreadable", "BadRules"], (0, "")),
    "BadRecord": (1, "reason"),
    "RequestError": (1, "message"),
    "abort": (2, "reason"),  # It is stored, and later fills a template parameter.
}


class MessageScanner:
    """`texts` are literals outside a `MessageTemplate`. `built` locates dynamic messages.

    A function that passes its parameter on as a message is followed to its callers.
    """

    def __init__(self, package):
        self.texts, self.built = set(), set()
        self._message_parameters = dict(_MESSAGE_PARAMETERS)
        files = Path(package).rglob("*.py")
        trees = {file: ast.parse(file.read_text("utf-8")) for file in files}
        known = None
        while known != self._message_parameters:
            known = dict(self._message_parameters)
            for self._file, tree in trees.items():
                self._read(tree, [tree])

    def _read(self, node, scopes):
        if isinstance(node, ast.Call) and _get_callee_name(node) in self._message_parameters:
            index, name = self._message_parameters[_get_callee_name(node)]
            given = [each.value for each in node.keywords if each.arg == name]
            for message in node.args[index : index + 1] + given:
                self._follow(message, scopes)
        if isinstance(node, ast.Call) and _get_callee_name(node) in ("MessageTemplate", "fill"):
            for parameter in node.keywords:
                self._follow(parameter.value, scopes, is_parameter=True)
        inner = (
            [*scopes, node] if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else scopes
        )
        for child in ast.iter_child_nodes(node):
            self._read(child, inner)

    def _follow(self, node, scopes, is_parameter=False):
        location = f"{self._file}:{node.lineno}"
        match node:
            case ast.Constant(str(text)) if text:
                self.texts.add(text)
            case ast.IfExp(_, one, other) | ast.BoolOp(_, [one, other]):
                self._follow(one, scopes, is_parameter)
                self._follow(other, scopes, is_parameter)
            case ast.Name(name):
                self._follow_name(name, scopes, is_parameter)
            case ast.JoinedStr() | ast.BinOp() | ast.Call(ast.Attribute(attr="format" | "join")):
                if not is_parameter:
                    self.built.add(location)

    def _follow_name(self, name, scopes, is_parameter):
        for scope in reversed(scopes):
            is_module = isinstance(scope, ast.Module)
            nodes = scope.body if is_module else ast.walk(scope)
            values = [each.value for each in nodes if name in _list_assigned_names(each)]
            for value in values:
                if not any(getattr(each, "id", "") == name for each in ast.walk(value)):
                    self._follow(value, scopes, is_parameter)
            named = [] if is_module else [a.arg for a in scope.args.args if a.arg != "self"]
            if name in named and (not is_parameter or name in ("noun", "what", "message")):
                self._message_parameters.setdefault(scope.name, (named.index(name), name))
            if values or name in named:
                return


def _get_callee_name(call):
    return getattr(call.func, "id", None) or getattr(call.func, "attr", None)


def _list_assigned_names(node):
    targets = getattr(node, "targets", [getattr(node, "target", None)])
    is_assignment = isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr) and node.value
    return [each.id for each in targets if isinstance(each, ast.Name)] if is_assignment else []
