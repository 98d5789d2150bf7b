#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "support/inputs.h"
#include "support/testing.h"
#include "system/cores.h"

/* The test's own folder stands for the mount. */
static long quota_for(const char *membership) {
    char mount[PATH_MAX];
    const char *path = input_text_file("membership", membership);
    snprintf(mount, sizeof mount, "%.*s", (int)(strrchr(path, '/') - path), path);
    return cores_in_quota(path, mount);
}

static void make_group(const char *name) {
    const char *path = input_text_file(name, "");
    assert_int_equal(remove(path), 0);
    assert_int_equal(mkdir(path, S_IRWXU), 0);
}

TEST(the_tightest_quota_above_a_group_holds) {
    make_group("pod");
    make_group("pod/job");
    input_text_file("pod/job/cpu.max", "max 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), LONG_MAX);
    input_text_file("pod/cpu.max", "250000 100000\n");
    input_text_file("cpu.max", "800000 100000\n");
    assert_int_equal(quota_for("0::/pod/job\n"), 3);
    assert_int_equal(quota_for("0::/\n"), 8);
}

TEST(version_1_has_a_folder_for_each_controller) {
    make_group("cpu");
    input_text_file("cpu/cpu.cfs_period_us", "100000\n");
    input_text_file("cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_for("4:cpu,cpuacct:/docker/1f\n"), LONG_MAX);
    input_text_file("cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(quota_for("5:cpuset:/pod\n4:cpu,cpuacct:/docker/1f\n"), 2);
}

TEST(memory_is_limited_likewise) {
    char mount[PATH_MAX];
    const char *path = input_text_file("membership", "0::/box\n");
    snprintf(mount, sizeof mount, "%.*s", (int)(strrchr(path, '/') - path), path);
    char membership[PATH_MAX];
    snprintf(membership, sizeof membership, "%s", path);
    make_group("box");
    input_text_file("box/memory.max", "max\n");
    assert_int_equal(memory_in_quota(membership, mount), LONG_MAX);
    input_text_file("memory.max", "268435456\n");
    assert_int_equal(memory_in_quota(membership, mount), 256 << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_above_a_group_holds),
        cmocka_unit_test(version_1_has_a_folder_for_each_controller),
        cmocka_unit_test(memory_is_limited_likewise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
