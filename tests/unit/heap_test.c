// The collector, on a VM that has classes and a thread but has run no Java code. The heap checker is on throughout.
#include "base/options.h"
#include "base/utf8.h"
#include "heap/collector.h"
#include "jdk/boot.h"
#include "runtime/allocate.h"
#include "runtime/java_string.h"
#include "runtime/known.h"
#include "runtime/monitor.h"
#include "tests/unit/unit.h"
#include <stdio.h>
#include <string.h>

static Thread *t;

static void start_vm(void) {
    options.heap_max = 16 * MIB;
    options.verify_heap = true;
    options.execution = EXECUTE_INTERPRETED;
    t = vm_create();
}

static void collect_young(void) {
    for (uint64_t before = heap_usage().young_collections; heap_usage().young_collections == before;)
        ck_assert(array_new(t, primitive_array_class(TYPE_BYTE), 100000));
}

static Handle new_object_array(int32_t length) {
    return handle_new(t, array_new(t, known_class("[Ljava/lang/Object;"), length));
}

static void store_number(Handle array, int32_t index) {
    char text[16];
    snprintf(text, sizeof(text), "%d", index);
    Ref string = string_new(t, text);
    array_store_ref(*array, index, string);
}

static void assert_number(Ref array, int32_t index) {
    AUTO_FREE char *expected = text_format("%d", index);
    AUTO_FREE char *found = string_to_utf8(ARRAY_DATA(Ref, array)[index]);
    ck_assert_str_eq(found, expected);
}

// Elements in the first card, in the last, and on both sides of the boundaries between them.
static void check_stores_survive(Handle array) {
    int32_t length = array_length(*array);
    for (int32_t first = 0; first < 3; first++) {
        for (int32_t i = first; i < length; i += 3) store_number(array, i);
        collect_young();
        if (first == 1) collect_fully(t);
        for (int32_t i = 0; i < length; i++) {
            if (i % 3 <= first) assert_number(*array, i);
        }
    }
}

START_TEST(old_array_keeps_young_objects_alive) {
    Handle array = new_object_array(1000);
    collect_fully(t);
    check_stores_survive(array);
}
END_TEST

START_TEST(pinned_array_keeps_movable_objects_alive) {
    Handle array = new_object_array(1000);
    collect_into_pinned_space(t);
    Ref pinned = *array;
    ck_assert(heap_is_pinned(pinned));
    check_stores_survive(array);
    ck_assert_uint_eq(*array, pinned);
}
END_TEST

START_TEST(pinning_again_adds_to_the_space_and_cleans_its_cards) {
    Handle array = new_object_array(300);
    collect_into_pinned_space(t);
    size_t first_size = heap_pinned_space().length;
    store_number(array, 299);
    collect_into_pinned_space(t);

    Bytes space = heap_pinned_space();
    ck_assert_uint_gt(space.length, first_size);
    ck_assert(heap_is_pinned(ARRAY_DATA(Ref, *array)[299]));
    assert_number(*array, 299);
    for (size_t at = 0; at < space.length; at += 8) ck_assert(!*card_of(space.data + at));
    ck_assert_uint_eq(heap_usage().used, 0);
}
END_TEST

START_TEST(mirrors_are_pinned_first_with_their_hashes) {
    store_number(new_object_array(1), 0);
    collect_into_pinned_space(t);
    Bytes space = heap_pinned_space();
    bool past_mirrors = false;
    for (size_t at = 0; at < space.length; at += object_size(object_ref(space.data + at))) {
        Ref object = object_ref(space.data + at);
        bool is_mirror = object_class(object)->kind == KIND_MIRROR;
        ck_assert(!is_mirror || (!past_mirrors && object_at(object)->status >> STATUS_PAYLOAD_SHIFT));
        past_mirrors = !is_mirror;
    }
    ck_assert(past_mirrors);
}
END_TEST

START_TEST(weak_roots_follow_the_living_and_forget_the_dead) {
    Handle kept = handle_new(t, string_intern_symbol(t, symbol_of("kept")));
    Handle to_kept = weak_handle_new(*kept);
    Handle to_dropped = weak_handle_new(string_intern_symbol(t, symbol_of("dropped")));
    if (_i == 0) collect_young();
    if (_i == 1) collect_fully(t);
    if (_i == 2) collect_into_pinned_space(t);
    if (_i == 2) strings_freeze();
    ck_assert_uint_eq(*to_kept, *kept);
    ck_assert_uint_eq(*to_dropped, 0);
    ck_assert_uint_eq(string_intern(t, string_new(t, "kept")), *kept);
    Ref again = string_new(t, "dropped");
    ck_assert_uint_eq(string_intern(t, again), again);
}
END_TEST

START_TEST(idle_monitor_is_deflated_to_its_hash) {
    Handle object = new_object_array(0);
    monitor_enter(t, *object);
    int32_t hash = object_identity_hash(t, *object);
    collect_young();
    ck_assert_uint_eq(object_at(*object)->status & STATUS_TAG_MASK, STATUS_INFLATED);
    ck_assert(monitor_is_held(t, *object) && monitor_exit(t, *object));
    collect_young();
    ck_assert_uint_eq(object_at(*object)->status & STATUS_TAG_MASK, STATUS_UNLOCKED);
    ck_assert_int_eq(object_identity_hash(t, *object), hash);
}
END_TEST

START_TEST(nothing_moves_in_a_critical_section) {
    Handle array = new_object_array(1);
    Ref before = *array;
    thread_enter_critical(t);
    for (int i = 0; i < 60; i++) ck_assert(array_new(t, primitive_array_class(TYPE_BYTE), 100000));
    collect_fully(t);
    ck_assert_uint_eq(*array, before);
    thread_leave_critical(t);
    collect_fully(t);
    ck_assert_uint_ne(*array, before);
}
END_TEST

START_TEST(every_character_survives_modified_utf8) {
    static uint16_t units[UINT16_MAX + 1], decoded[UINT16_MAX + 1];
    for (size_t i = 0; i < COUNT_OF(units); i++) units[i] = (uint16_t)i;
    static const int32_t counts[] = {0, 128, 256, 257, COUNT_OF(units)};
    AUTO_FREE char *text = string_to_utf8(string_from_utf16(t, units, counts[_i]));
    Ref string = string_new(t, text);
    ck_assert_int_eq(string_length(string), counts[_i]);
    string_get_utf16(string, 0, counts[_i], decoded);
    ck_assert_mem_eq(decoded, units, counts[_i] * sizeof(uint16_t));
}
END_TEST

START_TEST(standard_and_broken_utf8_are_decoded) {
    static const char text[] = "\xf0\x9f\x98\x80\x80\xe2\x82";
    static const uint16_t expected[] = {0xd83d, 0xde00, 0x80, 0xe2, 0x82};
    uint16_t units[sizeof(text)];
    ck_assert_uint_eq(utf8_decode(text, strlen(text), units), COUNT_OF(expected));
    ck_assert_mem_eq(units, expected, sizeof(expected));
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("heap");
    tcase_add_checked_fixture(tests, start_vm, NULL);
    tcase_add_test(tests, old_array_keeps_young_objects_alive);
    tcase_add_test(tests, pinned_array_keeps_movable_objects_alive);
    tcase_add_test(tests, pinning_again_adds_to_the_space_and_cleans_its_cards);
    tcase_add_test(tests, mirrors_are_pinned_first_with_their_hashes);
    tcase_add_loop_test(tests, weak_roots_follow_the_living_and_forget_the_dead, 0, 3);
    tcase_add_test(tests, idle_monitor_is_deflated_to_its_hash);
    tcase_add_test(tests, nothing_moves_in_a_critical_section);
    tcase_add_loop_test(tests, every_character_survives_modified_utf8, 0, 5);
    tcase_add_test(tests, standard_and_broken_utf8_are_decoded);
    Suite *suite = suite_create("heap");
    suite_add_tcase(suite, tests);
    return suite;
}
