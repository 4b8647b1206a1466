// A Vulkan loader that stands in front of the system's, and acts as a driver does when it resets.
// From the submit numbered RESET_AT, every wait and submit reports a lost device, until a new device is made.
// With RESET_ALWAYS set, new devices are lost too.
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE_LOST (-4)

typedef void *Lookup(void *owner, const char *name);
static Lookup *find_in_device;
static int (*submit)(void *queue, uint32_t count, void *infos, uint64_t fence);
static int (*wait_for_timeline)(void *device, void *info, uint64_t timeout);
static int (*wait_for_fences)(void *device, uint32_t count, void *fences, uint32_t all, uint64_t timeout);
static int submitted, is_lost;

static int our_submit(void *queue, uint32_t count, void *infos, uint64_t fence) {
    if (is_lost) return DEVICE_LOST;
    int since_reset = ++submitted - atoi(getenv("RESET_AT"));
    is_lost = since_reset == 0 || (since_reset > 0 && getenv("RESET_ALWAYS"));
    return submit(queue, count, infos, fence);
}

static int outcome(int result) { return is_lost ? DEVICE_LOST : result; }

static int our_wait_for_timeline(void *device, void *info, uint64_t timeout) {
    return outcome(wait_for_timeline(device, info, timeout));
}

static int our_wait_for_fences(void *device, uint32_t count, void *fences, uint32_t all, uint64_t timeout) {
    return outcome(wait_for_fences(device, count, fences, all, timeout));
}

static void *our_find_in_device(void *device, const char *name) {
    void *found = find_in_device(device, name);
    if (found && strcmp(name, "vkQueueSubmit") == 0) {
        submit = found;
        is_lost = 0;
        return our_submit;
    }
    if (found && strstr(name, "vkWaitSemaphores")) {
        wait_for_timeline = found;
        return our_wait_for_timeline;
    }
    if (found && strcmp(name, "vkWaitForFences") == 0) {
        wait_for_fences = found;
        return our_wait_for_fences;
    }
    return found;
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup *find = dlsym(dlopen(SYSTEM_LOADER, RTLD_NOW | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
    if (strcmp(name, "vkGetDeviceProcAddr") != 0) return find(instance, name);
    find_in_device = find(instance, name);
    return our_find_in_device;
}
