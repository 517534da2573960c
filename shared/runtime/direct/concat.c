// String concatenation, as straight-line calls of the helpers that StringConcatFactory would combine: measure the
// operands, allocate the exact array once, and fill it from the end.
#include "runtime/direct/generator.h"

#include "base/utf8.h"
#include "runtime/known.h"
#include <string.h>

#define HELPER "java/lang/StringConcatHelper"

enum { TAG_OPERAND = 1, TAG_CONSTANT = 2, MAX_OPERAND_SLOTS = 200 };

// The helpers keep a length in the low half of a long, and above it whether the result needs two bytes a character.
#define NEEDS_UTF16 ((int64_t)1 << 32)

static int64_t measure(Generator *g, const char *text) {
    uint16_t *units = ARENA_ARRAY(g->arena, uint16_t, strlen(text));
    size_t count = utf8_decode(text, strlen(text), units);
    for (size_t i = 0; i < count; i++) {
        if (units[i] > UINT8_MAX) return (int64_t)count | NEEDS_UTF16;
    }
    return (int64_t)count;
}

// The suffix is left out of the length, because newArrayWithSuffix adds it.
static int64_t measure_constants(Generator *g, const ConcatPart *parts, uint32_t count, const char *suffix) {
    int64_t length = 0, coder = measure(g, suffix) & NEEDS_UTF16;
    for (uint32_t i = 0; i < count; i++) {
        int64_t prefix = measure(g, parts[i].prefix);
        length += prefix & ~NEEDS_UTF16;
        coder |= prefix & NEEDS_UTF16;
    }
    return length | coder;
}

// The type of the parameter through which a helper takes an operand.
static const char *operand_descriptor(Generator *g, BasicType type) {
    if (type == TYPE_REFERENCE) return STRING_TYPE;
    return type == TYPE_BYTE || type == TYPE_SHORT ? "I" : arena_format(g->arena, "%c", type);
}

static void call_value_of(Generator *g, BasicType type) {
    generator_call(g, "java/lang/String", "valueOf",
                   arena_format(g->arena, "(%s)" STRING_TYPE, operand_descriptor(g, type)));
}

static bool needs_stringifying(BasicType type) {
    return type == TYPE_REFERENCE || type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

ConcatPart generator_concat_part(Generator *g, const char *prefix, BasicType type) {
    if (type == TYPE_REFERENCE) {
        generator_call(g, HELPER, "stringOf", "(" OBJECT_TYPE ")" STRING_TYPE);
    } else if (needs_stringifying(type)) {
        call_value_of(g, type);
        type = TYPE_REFERENCE;
    }
    ConcatPart part = {prefix, type, writer_new_local(&g->writer, type)};
    emit_store(&g->writer, type, part.local);
    return part;
}

void generator_concat(Generator *g, const ConcatPart *parts, uint32_t count, const char *suffix) {
    ClassWriter *w = &g->writer;
    uint32_t length = writer_new_local(w, TYPE_LONG), bytes = writer_new_local(w, TYPE_REFERENCE);
    emit_long(w, measure_constants(g, parts, count, suffix));
    for (const ConcatPart *part = parts; part < parts + count; part++) {
        emit_load(w, part->type, part->local);
        generator_call(g, HELPER, "mix", arena_format(g->arena, "(J%s)J", operand_descriptor(g, part->type)));
    }
    emit_store(w, TYPE_LONG, length);

    if (*suffix) emit_string(w, suffix);
    emit_load(w, TYPE_LONG, length);
    generator_call(g, HELPER, *suffix ? "newArrayWithSuffix" : "newArray", *suffix ? "(" STRING_TYPE "J)[B" : "(J)[B");
    emit_dup(w);
    emit_store(w, TYPE_REFERENCE, bytes);

    emit_load(w, TYPE_LONG, length);
    for (uint32_t i = count; i--;) {
        emit_load(w, TYPE_REFERENCE, bytes);
        emit_load(w, parts[i].type, parts[i].local);
        if (*parts[i].prefix) emit_string(w, parts[i].prefix);
        generator_call(g, HELPER, "prepend",
                       arena_format(g->arena, "(J[B%s%s)J", operand_descriptor(g, parts[i].type),
                                    *parts[i].prefix ? STRING_TYPE : ""));
    }
    generator_call(g, HELPER, "newString", "([BJ)" STRING_TYPE);
}

static void write_single(Generator *g, BasicType type) {
    emit_load(&g->writer, type, 0);
    if (type == TYPE_REFERENCE) {
        generator_call(g, HELPER, "newStringOf", "(" OBJECT_TYPE ")" STRING_TYPE);
    } else {
        call_value_of(g, type);
    }
}

// Two pieces in all, each a constant or an object.
static void write_pair(Generator *g, const char **texts, uint32_t count) {
    for (uint32_t i = 0; i <= count; i++) {
        if (*texts[i]) emit_string(&g->writer, texts[i]);
        if (i < count) emit_load(&g->writer, TYPE_REFERENCE, i);
    }
    generator_call(g, HELPER, "simpleConcat", "(" OBJECT_TYPE OBJECT_TYPE ")" STRING_TYPE);
}

static void write_general(Generator *g, const char **texts, uint32_t count) {
    ConcatPart *parts = ARENA_ARRAY(g->arena, ConcatPart, count);
    for (uint32_t i = 0, local = 0; i < count; i++) {
        BasicType type = g->site_type.parameters.items[i]->type;
        parts[i] = (ConcatPart){texts[i], type, local};
        if (needs_stringifying(type)) {
            emit_load(&g->writer, type, local);
            parts[i] = generator_concat_part(g, texts[i], type);
        }
        local += type_slots(type);
    }
    generator_concat(g, parts, count, texts[count]);
}

// `texts` has what comes before each operand, and then what comes after the last.
static bool write_class(Generator *g, const char **texts) {
    const LoadedType *type = &g->site_type;
    if (!generator_took_all(g) || !class_is_subtype(KNOWN_CLASS("java/lang/String"), type->result)) return false;
    if (descriptor_parameter_slots(type->descriptor) > MAX_OPERAND_SLOTS) return false;
    uint32_t count = type->parameters.count, pieces = count, objects = 0;
    for (uint32_t i = 0; i <= count; i++) pieces += *texts[i] != 0;
    VECTOR_EACH (operand, &type->parameters) objects += (*operand)->type == TYPE_REFERENCE;

    generator_start(g, "Concat");
    generator_begin_target(g);
    if (count == 1 && pieces == 1) {
        write_single(g, type->parameters.items[0]->type);
    } else if (pieces == 2 && objects == count) {
        write_pair(g, texts, count);
    } else {
        write_general(g, texts, count);
    }
    emit_return(&g->writer, TYPE_REFERENCE);
    writer_end_method(&g->writer);
    return true;
}

static const char **empty_texts(Generator *g) {
    const char **texts = ARENA_ARRAY(g->arena, const char *, g->site_type.parameters.count + 1);
    for (uint32_t i = 0; i <= g->site_type.parameters.count; i++) texts[i] = "";
    return texts;
}

bool generate_plain_concat(Generator *g) { return write_class(g, empty_texts(g)); }

static const char *take_string(Generator *g) {
    uint16_t index = generator_take(g, CONSTANT_STRING);
    return index ? constant_symbol(g->host->file, index)->text : NULL;
}

bool generate_concat(Generator *g) {
    const char *recipe = take_string(g), **texts = empty_texts(g);
    if (!recipe) return false;
    for (uint32_t operands = 0;; recipe++) {
        int plain = (int)strcspn(recipe, (char[]){TAG_OPERAND, TAG_CONSTANT, 0});
        const char *constant = recipe[plain] == TAG_CONSTANT ? take_string(g) : "";
        if (!constant || strlen(texts[operands]) > SYMBOL_MAX_LENGTH) return false;
        texts[operands] = arena_format(g->arena, "%s%.*s%s", texts[operands], plain, recipe, constant);
        recipe += plain;
        if (!*recipe) return operands == g->site_type.parameters.count && write_class(g, texts);
        if (*recipe == TAG_OPERAND && operands++ == g->site_type.parameters.count) return false;
    }
}
