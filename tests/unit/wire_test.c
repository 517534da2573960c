#include "tests/unit/unit.h"
#include "wire/cache.h"
#include "wire/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static int ends[2];

static void connect_ends(void) { ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0); }

static bool send_hints(uint8_t *hints, size_t length) {
    Wire__Report report = WIRE__REPORT__INIT;
    report.hints.data = hints;
    report.hints.len = length;
    Wire__Envelope envelope = WIRE__ENVELOPE__INIT;
    envelope.content_case = WIRE__ENVELOPE__CONTENT_REPORT;
    envelope.report = &report;
    return message_send(ends[0], &envelope);
}

static void expect_no_message(int error) {
    Wire__Envelope *envelope = message_receive(ends[1]);
    int actual = errno;
    ck_assert_ptr_null(envelope);
    ck_assert_int_eq(actual, error);
}

START_TEST(message_of_any_size_arrives_whole) {
    size_t length = (size_t)1 << _i;
    AUTO_FREE uint8_t *hints = checked_allocation(malloc(length));
    for (size_t i = 0; i < length; i++) hints[i] = (uint8_t)(i * 31 + i / 256);
    ck_assert(send_hints(hints, length));
    Wire__Envelope *envelope = message_receive(ends[1]);
    ck_assert_ptr_nonnull(envelope);
    ck_assert_uint_eq(envelope->report->hints.len, length);
    ck_assert_int_eq(memcmp(envelope->report->hints.data, hints, length), 0);
    wire__envelope__free_unpacked(envelope, NULL);
}
END_TEST

START_TEST(sending_to_a_deaf_or_dead_peer_fails_at_once) {
    uint8_t hints[1000] = {0};
    int queued = 0;
    while (send_hints(hints, sizeof hints)) queued++;
    ck_assert_int_gt(queued, 0);
    close(ends[1]);
    ck_assert(!send_hints(hints, sizeof hints));
}
END_TEST

START_TEST(silence_nonsense_and_the_end_are_told_apart) {
    expect_no_message(EAGAIN);
    ck_assert_int_eq(write(ends[0], "\xff\xff\xff", 3), 3);
    expect_no_message(EBADMSG);
    close(ends[0]);
    expect_no_message(ECONNRESET);
}
END_TEST

START_TEST(only_32_hex_digits_are_a_key) {
    Key key = key_of("a", 1), other = key_of("b", 1);
    ck_assert(key_is_valid(key.text));
    ck_assert_str_ne(key.text, other.text);
    ck_assert(!key_is_valid(key.text + 1));
    ck_assert(!key_is_valid("0123456789abcdef0123456789abcdef0"));
    ck_assert(!key_is_valid("../3456789abcdef0123456789abcdef"));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("wire");
    TCase *tests = tcase_create("wire");
    tcase_add_checked_fixture(tests, connect_ends, NULL);
    tcase_add_loop_test(tests, message_of_any_size_arrives_whole, 0, 24);
    tcase_add_test(tests, sending_to_a_deaf_or_dead_peer_fails_at_once);
    tcase_add_test(tests, silence_nonsense_and_the_end_are_told_apart);
    tcase_add_test(tests, only_32_hex_digits_are_a_key);
    suite_add_tcase(suite, tests);
    return suite;
}
