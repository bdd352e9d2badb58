#include "world/library.h"

Status pc_library_init(Library *library, Allocator allocator) {
    static const char *const built_in[] = {"default", "ground", "unaware"};
    PC_ZERO(*library);
    library->allocator = allocator;
    Status status = PC_OK;
    for (uint32_t i = 0, number = 0; i < PC_COUNT(built_in) && status == PC_OK; i++)
        status = pc_library_intern(library, built_in[i], strlen(built_in[i]), &number);
    return status;
}

void pc_library_free(Library *library) { pc_name_table_free(&library->names, &library->allocator); }

Status pc_library_intern(Library *library, const char *name, size_t length, uint32_t *number) {
    Name text = {name, length, 's'};
    return pc_name_table_intern(&library->names, &library->allocator, text, number);
}
