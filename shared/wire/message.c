#include "wire/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PACKET_LIMIT = 32 * 1024 };  // Well within a socket's buffer.

typedef union DescriptorSlot {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} DescriptorSlot;

void close_pointee(const int *fd) {
    int error = errno;
    if (*fd >= 0) close(*fd);
    errno = error;
}

void message_free_pointee(void *pointer_to_message) {
    protobuf_c_message_free_unpacked(*(ProtobufCMessage **)pointer_to_message, NULL);
}

bool write_fully(int fd, Bytes bytes) {
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = write(fd, bytes.data + done, bytes.length - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

uint8_t *message_pack(const ProtobufCMessage *message, size_t *length) {
    *length = protobuf_c_message_get_packed_size(message);
    uint8_t *packed = *length <= MESSAGE_LIMIT ? malloc(*length + 1) : NULL;
    if (packed) protobuf_c_message_pack(message, packed);
    return packed;
}

bool message_write(int fd, const ProtobufCMessage *message) {
    size_t length = 0;
    AUTO_FREE uint8_t *packed = message_pack(message, &length);
    return packed && write_fully(fd, (Bytes){packed, length});
}

static void *read_with(ProtobufCAllocator *allocator, int fd, const ProtobufCMessageDescriptor *type) {
    struct stat file;
    if (fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) || (size_t)file.st_size > MESSAGE_LIMIT) return NULL;
    size_t length = (size_t)file.st_size;
    AUTO_FREE uint8_t *packed = malloc(length + 1);
    if (!packed || pread(fd, packed, length, 0) != file.st_size) return NULL;
    return protobuf_c_message_unpack(type, allocator, length, packed);
}

void *message_read(int fd, const ProtobufCMessageDescriptor *type) { return read_with(NULL, fd, type); }

static void *allocate_in_arena(void *arena, size_t size) { return arena_allocate(arena, size); }
static void leave_in_arena(UNUSED void *arena, UNUSED void *block) {}

void *message_read_into(Arena *arena, int fd, const ProtobufCMessageDescriptor *type) {
    return read_with(&(ProtobufCAllocator){allocate_in_arena, leave_in_arena, arena}, fd, type);
}

static bool send_as_file(int socket, Bytes packed) {
    struct rlimit file_size;  // Going over it would raise SIGXFSZ.
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || packed.length > file_size.rlim_cur) return false;
    AUTO_CLOSE int file = memfd_create("carafe-message", MFD_CLOEXEC);
    if (file < 0 || !write_fully(file, packed)) return false;

    DescriptorSlot slot = {.bytes = {0}};
    slot.header =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&slot.header), &file, sizeof file);
    char filler = 0;  // An empty packet would read as the end of the connection.
    struct iovec body = {&filler, 1};
    struct msghdr packet = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = &slot, .msg_controllen = sizeof slot};
    return sendmsg(socket, &packet, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

bool message_send(int socket, const Wire__Envelope *envelope) {
    size_t length = 0;
    AUTO_FREE uint8_t *packed = message_pack(&envelope->base, &length);
    if (!packed) return false;
    if (length > PACKET_LIMIT) return send_as_file(socket, (Bytes){packed, length});
    return send(socket, packed, length, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

Wire__Envelope *message_receive(int socket) {
    uint8_t packed[PACKET_LIMIT];
    DescriptorSlot slot;
    struct iovec body = {packed, sizeof packed};
    // Without the slot's padding, where a second descriptor would fit. The kernel closes those that do not.
    struct msghdr packet = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &slot, .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t length = recvmsg(socket, &packet, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (length < 0) return NULL;

    AUTO_CLOSE int file = -1;
    if (CMSG_FIRSTHDR(&packet) && slot.header.cmsg_type == SCM_RIGHTS)
        memcpy(&file, CMSG_DATA(&slot.header), sizeof file);
    Wire__Envelope *envelope = NULL;
    if (file >= 0)
        envelope = message_read(file, &wire__envelope__descriptor);
    else if (length > 0 && !(packet.msg_flags & MSG_TRUNC))
        envelope = wire__envelope__unpack(NULL, (size_t)length, packed);
    if (!envelope) errno = length > 0 ? EBADMSG : ECONNRESET;
    return envelope;
}
