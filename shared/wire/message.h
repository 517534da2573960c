// Messages in files and on sockets. What is read belongs to the caller.
#pragma once

#include "base/arena.h"
#include "proto/daemon.pb-c.h"

#define MESSAGE_LIMIT (64 * MIB)

// Returns a malloc block, or NULL if there is no memory or the message is over MESSAGE_LIMIT.
uint8_t *message_pack(const ProtobufCMessage *message, size_t *length);

// Writes `message` at the position of `fd`, which may be anything that blocks.
MUST_CHECK bool message_write(int fd, const ProtobufCMessage *message);

// Reads the whole of the regular file `fd` as one message of `type`. NULL if it is not one, or over MESSAGE_LIMIT.
void *message_read(int fd, const ProtobufCMessageDescriptor *type);

// The same, for a message of many parts: it lives in `arena`, and is not to be freed.
void *message_read_into(Arena *arena, int fd, const ProtobufCMessageDescriptor *type);

// Queues `envelope` as one packet; a large one travels as a memfd. Never blocks and raises no signal.
MUST_CHECK bool message_send(int socket, const Wire__Envelope *envelope);

// Takes the next packet. Never blocks. Returns NULL with errno at EAGAIN if none has come yet, at EBADMSG for
// nonsense, and at anything else once the peer is gone.
Wire__Envelope *message_receive(int socket);

// Writes all of `bytes`, however many calls that takes.
MUST_CHECK bool write_fully(int fd, Bytes bytes);

// Closes a descriptor, unless it is negative, when the variable goes out of scope. Keeps errno.
#define AUTO_CLOSE __attribute__((cleanup(close_pointee)))
void close_pointee(const int *fd);

// Frees a message that was read, unless it is NULL, when the variable goes out of scope.
#define AUTO_MESSAGE __attribute__((cleanup(message_free_pointee)))
void message_free_pointee(void *pointer_to_message);
