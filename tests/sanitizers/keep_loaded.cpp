// Part of the library in sanitizer builds only. Once a driver is unloaded, what its globals pointed
// to looks leaked, and its name is gone from the stack traces that suppressions match.
extern "C" int dlclose(void* /*library*/) {
    return 0;
}
