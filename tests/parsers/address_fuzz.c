/* A listen address that is accepted keeps its port, and reads back as it is shown. No socket is opened. */
#include "tests/parsers/fuzz.h"

#include "settings/listen_address.h"

const size_t fuzz_rounds = 10000;

static const char *port_of(const char *address) {
    const char *digits = strrchr(address, ':') + 1;
    return digits + strspn(digits, "0");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = fuzz_string(data, size), *upper = fuzz_upper_case(text);
    Problem problem;
    ListenAddress address, again;
    bool valid = listen_address_parse(text, &address, &problem);
    REQUIRE(valid || fuzz_is_message(&problem));
    REQUIRE(listen_address_parse(upper, &again, &problem) == valid);
    if (valid) {
        AddressText shown = listen_address_format(&address);
        REQUIRE(text_equal(port_of(shown.text), port_of(text)));
        REQUIRE(text_equal(listen_address_format(&again).text, shown.text));
        REQUIRE(listen_address_parse(shown.text, &again, &problem));
        REQUIRE(memcmp(&address, &again, *text == '[' ? sizeof address.v6 : sizeof address.v4) == 0);
    }
    free(upper);
    free(text);
    return 0;
}
