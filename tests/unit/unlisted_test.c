/* Matching the bus with lists of devices that the fault layer cannot fake. */
#include "tests/unit/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runner/discovery/unlisted.h"

static char root[64];

static int enter_empty_bus(void **state __attribute__((unused))) {
    snprintf(root, sizeof root, "/tmp/gpuvet-bus-XXXXXX");
    return !mkdtemp(root) || setenv("GPUVET_SYSFS", root, 1) || setenv("GPUVET_SYSROOT", root, 1) ||
           chdir(root) || mkdir("bus", 0700) || mkdir("bus/pci", 0700) || mkdir("bus/pci/devices", 0700) ||
           chdir("bus/pci/devices");
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int kind __attribute__((unused)), struct FTW *place __attribute__((unused))) {
    return remove(path);
}

static int remove_bus(void **state __attribute__((unused))) {
    return chdir("/") || nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void add_amd_card(const char *address) {
    static const char *const files[][2] = {{"class", "0x120000"}, {"vendor", "0x1002"}, {"device", "0x74a1"}};
    assert_false(mkdir(address, 0700) || chdir(address));
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        FILE *file = fopen(files[i][0], "w");
        assert_non_null(file);
        fputs(files[i][1], file);
        fclose(file);
    }
    assert_false(symlink("../amdgpu", "driver") || chdir(".."));
}

static Device listed_by(const char *library, const char *address) {
    Device device = {.type = DEVICE_GPU, .keys[KEY_ORDINAL] = "1002-gpu-0"};
    text_copy_line(device.library, sizeof device.library, library);
    text_copy_line(device.pci, sizeof device.pci, address);
    return device;
}

static void assert_unlisted(Device *devices, size_t device_count, const char *expected) {
    size_t count;
    UnlistedGpu *cards = unlisted_find_gpus(
        &(Inventory){.devices = devices, .device_count = device_count, .complete = true}, &count);
    Text addresses = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&addresses, "%s%s", i ? " " : "", cards[i].device.pci);
    assert_string_equal(count ? addresses.bytes : "", expected);
    free(addresses.bytes);
    free(cards);
}

TEST(amd_addresses_may_lack_their_domain) {
    add_amd_card("0000:01:00.0");
    add_amd_card("0001:01:00.0");
    add_amd_card("0002:01:00.0");
    Device rocm = listed_by("rocm", "0000:01:00.0"), mesa = listed_by("mesa", "0000:01:00.0");
    assert_unlisted((Device[]){rocm, rocm, rocm}, 3, "");
    assert_unlisted((Device[]){rocm, rocm}, 2, "0002:01:00.0");
    assert_unlisted((Device[]){rocm, mesa}, 2, "0001:01:00.0 0002:01:00.0");
}

TEST(one_card_under_two_drivers_does_not_stand_for_two) {
    add_amd_card("0000:01:00.0");
    add_amd_card("0000:02:00.0");
    Device rocm = listed_by("rocm", "0000:02:00.0"), mesa = listed_by("mesa", "");
    assert_unlisted((Device[]){mesa, listed_by("clover", "")}, 2, "0000:02:00.0");
    assert_unlisted((Device[]){mesa, rocm}, 2, "0000:01:00.0");
    assert_unlisted((Device[]){mesa, mesa, rocm}, 3, "");
}

static bool only_card_failed(void) {
    size_t count;
    UnlistedGpu *cards = unlisted_find_gpus(&(Inventory){.complete = true}, &count);
    assert_int_equal(count, 1);
    bool failed = cards->card_failed;
    free(cards);
    return failed;
}

TEST(a_card_that_its_loaded_driver_did_not_take_has_failed) {
    add_amd_card("0000:01:00.0");
    assert_false(only_card_failed()); /* there is no OpenCL driver */
    assert_false(unlink("0000:01:00.0/driver"));
    assert_false(only_card_failed()); /* nor a kernel module */
    assert_false(chdir(root) || mkdir("module", 0700) || mkdir("module/amdgpu", 0700));
    assert_true(only_card_failed());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(amd_addresses_may_lack_their_domain, enter_empty_bus, remove_bus),
        cmocka_unit_test_setup_teardown(one_card_under_two_drivers_does_not_stand_for_two, enter_empty_bus,
                                        remove_bus),
        cmocka_unit_test_setup_teardown(a_card_that_its_loaded_driver_did_not_take_has_failed,
                                        enter_empty_bus, remove_bus),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
