"""Writes the page's JSDoc types from the msgspec types of the server's messages.

Run `python -m tests.support.js_types` after changing a message.
"""

import json

from msgspec import inspect

from dashboard import STATIC
from srr.events import Event, Role
from streamer.meeting.commands import Command
from streamer.server.joining.messages import Invitation, JoinPanel, OwnView
from streamer.server.messages import Outgoing

PATH = STATIC / "meeting/events.js"
UNIONS = {"Role": Role, "Event": Event, "Outgoing": Outgoing, "Command": Command}
REPLIES = [Invitation, JoinPanel, OwnView]
SCALARS = {
    inspect.BoolType: "boolean",
    inspect.DateTimeType: "string",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
}


def source():
    structs = {}

    def written(info):
        match info:
            case inspect.Metadata():
                return written(info.type)
            case inspect.LiteralType():
                return " | ".join(map(json.dumps, info.values))
            case inspect.UnionType():
                return " | ".join(map(written, info.types))
            case inspect.ListType() | inspect.VarTupleType():
                return f"Array<{written(info.item_type)}>"
            case inspect.TupleType():
                return f"[{', '.join(map(written, info.item_types))}]"
            case inspect.DictType():
                return f"Record<{written(info.key_type)}, {written(info.value_type)}>"
            case inspect.StructType():
                structs[info.cls.__name__] = list(properties(info))
                return info.cls.__name__
        return SCALARS[type(info)]

    def properties(struct):
        if struct.tag_field:
            yield f'@property {{"{struct.tag}"}} {struct.tag_field}'
        for field in struct.fields:
            always = field.required or not struct.cls.__struct_config__.omit_defaults
            name = field.encode_name if always else f"[{field.encode_name}]"
            yield f"@property {{{written(field.type)}}} {name}"

    for reply in REPLIES:
        written(inspect.type_info(reply))
    blocks = [[f"@typedef {{{written(inspect.type_info(u))}}} {n}" for n, u in UNIONS.items()]]
    blocks += [[f"@typedef {{object}} {name}", *structs[name]] for name in sorted(structs)]
    comments = ["/**\n" + "".join(f" * {line}\n" for line in block) + " */\n" for block in blocks]
    title = "/** The server's messages. Written by `python -m tests.support.js_types`. */\n"
    return "\n".join([title, *comments, "export {};\n"])


if __name__ == "__main__":
    PATH.write_text(source(), encoding="utf-8")
