#include "unit.h"

typedef struct {
    const char *path;
    GTestFunc test;
} Registration;

/* Constructors run before g_test_init(), so the tests wait here. */
static GArray *registrations;

void unit_register(const char *path, GTestFunc test)
{
    if (!registrations)
        registrations = g_array_new(FALSE, FALSE, sizeof(Registration));
    const Registration registration = {path, test};
    g_array_append_val(registrations, registration);
}

char *unit_data_path(const char *name)
{
    const char *folder = g_getenv("EVCRAWL_TEST_DATA");
    g_autofree char *path = folder ? g_build_filename(folder, name, NULL) : NULL;
    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_test_skip_printf("the public test data (%s) is not under $EVCRAWL_TEST_DATA", name);
    return NULL;
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < registrations->len; i++) {
        const Registration *registration = &g_array_index(registrations, Registration, i);
        g_test_add_func(registration->path, registration->test);
    }
    return g_test_run();
}
