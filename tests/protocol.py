"""Just enough of Protocol Buffers to write messages that no job would send."""

import io


class Fixed32(bytes):
    pass


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def encode(message):
    """A message is a dict from field numbers to integers, texts, bytes, messages, or lists of these."""
    packed = b""
    for field, values in message.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                packed += varint(field << 3) + varint(value)
            elif isinstance(value, Fixed32):
                packed += varint(field << 3 | 5) + value
            else:
                body = encode(value) if isinstance(value, dict) else value.encode() if isinstance(value, str) else value
                packed += varint(field << 3 | 2) + varint(len(body)) + body
    return packed


def read_varint(stream):
    byte = stream.read(1)[0]
    return byte if byte < 128 else byte & 127 | read_varint(stream) << 7


def decode(packed):
    """The fields of a message, each as a list. Messages within it stay packed."""
    stream, message = io.BytesIO(packed), {}
    while stream.tell() < len(packed):
        field, kind = divmod(read_varint(stream), 8)
        value = Fixed32(stream.read(4)) if kind == 5 else read_varint(stream)
        message.setdefault(field, []).append(stream.read(value) if kind == 2 else value)
    return message
