#include "diagnostics/native_names.h"

#include "base/symbol.h"
#include "wire/installation.h"
#include "wire/message.h"
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const uint8_t *map_own_program(void) {
    AUTO_CLOSE int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    return mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
}

// The VM exports few of its functions, and dladdr knows only those.
static const char *own_function_at(uintptr_t offset) {
    const uint8_t *program = ONCE(map_own_program());
    if (program == MAP_FAILED) return NULL;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)program;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(program + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(program + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof(Elf64_Sym); i++) {
            if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && offset - symbols[i].st_value < symbols[i].st_size)
                return (const char *)program + sections[table->sh_link].sh_offset + symbols[i].st_name;
        }
    }
    return NULL;
}

NativeName native_name_of(uintptr_t address) {
    Dl_info found, own;
    if (!dladdr((void *)address, &found) || !dladdr((void *)native_name_of, &own)) return (NativeName){0};
    uintptr_t offset = address - (uintptr_t)found.dli_fbase;
    if (found.dli_fbase != own.dli_fbase) return (NativeName){basename(found.dli_fname), offset, found.dli_sname};
    return (NativeName){basename(installation_self()), offset, own_function_at(offset)};
}
