#include "wire/notify.h"

#include "wire/endpoint.h"
#include "wire/message.h"

static bool notify(const Wire__Envelope *envelope) {
    AUTO_CLOSE int connection = endpoint_connect_or_start();
    return connection >= 0 && message_send(connection, envelope);
}

bool notify_hello(Wire__Hello *hello) {
    Wire__Envelope envelope = WIRE__ENVELOPE__INIT;
    envelope.content_case = WIRE__ENVELOPE__CONTENT_HELLO;
    envelope.hello = hello;
    return notify(&envelope);
}

bool notify_report(Wire__Report *report) {
    Wire__Envelope envelope = WIRE__ENVELOPE__INIT;
    envelope.content_case = WIRE__ENVELOPE__CONTENT_REPORT;
    envelope.report = report;
    return notify(&envelope);
}
