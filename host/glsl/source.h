// A shader and the files that it includes, as one run of tokens.
#pragma once

#include "base/watch.h"
#include "glsl/lexer.h"

enum { SOURCE_MAX_BYTES = 2 << 20, SOURCE_MAX_FILES = 256 };
// Several, so that looking a few tokens ahead is always safe.
enum { SOURCE_END_TOKENS = 8 };

typedef struct {
    char *path;      // As the user would name it.
    char *real_path; // What makes two paths one file.
    Text text;
    Tokens tokens; // As written.
    char *strings; // The tokens' text.
    bool open;     // It is being read, so to include it now would be a cycle.
} SourceFile;

// An #include that took effect.
typedef struct {
    const Token *directive;
    char *name; // As written.
    uint32_t file;
    bool is_first;  // No earlier one named that file.
    bool is_beside; // It was found from the including file's folder, not on the search path.
} Include;

// A directive that is left for the driver.
typedef struct {
    const Token *first;
    size_t before;    // The index of the token that it precedes.
    bool is_optional; // An #extension that is to be enabled, even if it says `require`.
} Directive;

// One token of a `#pragma motes`, or one call of a macro there. A macro may share its name with a
// keyword or a parameter, so the pragma's reader chooses between the two forms.
typedef struct {
    const Token *written;
    Tokens expanded;
} PragmaPiece;

typedef struct {
    const Token *directive;
    ARRAY(PragmaPiece) pieces; // What follows `motes`.
} Pragma;

typedef struct {
    ARRAY(SourceFile) files; // The first is the shader itself.
    ARRAY(Include) includes;
    Tokens tokens;               // The code, without directives. It ends with TOKEN_ENDs.
    const Token *version;        // The shader's #version, or null.
    ARRAY(Directive) extensions; // These go to the top, wherever they were.
    ARRAY(Directive) directives; // The rest of those that the driver is to see.
    ARRAY(Pragma) pragmas;
    Strings made_text; // Of the tokens that ## and __LINE__ made.
} Source;

typedef struct {
    Strings folders; // Where includes are looked for, in order.
    // Whether the driver defines a macro such as GL_ARB_gpu_shader5 under a line such as
    // "#version 430 core". It is asked only about names that an #if tests. Null means no.
    bool (*driver_defines)(void *context, const char *version, const char *name);
    void *context;
    Error *warnings; // May be null.
} SourceOptions;

// Reads and preprocesses a user's shader: the file `path`, or `text` if that is not null. Every
// file that was tried joins `watch`. Free the source even if this fails.
bool source_preprocess(Source *source, const char *path, const char *text,
                       const SourceOptions *options, Watch *watch, Error *error);
// The same for one of the host's own shaders, whose macros and #ifs depend on lines that are put
// in front of it later, and so are left to the driver. `library` is the folder that holds motes/.
bool source_load(Source *source, const char *path, const char *text, const char *library,
                 Watch *watch, Error *error);
void source_free(Source *source);

// Appends the shader's #version line, or the default one.
void source_spell_version(const Source *source, Text *out);
// A problem at a line of one of its files, with that line quoted.
Problem source_problem(const Source *source, uint32_t file, int line, const char *message);
// Adds a problem at the token's line, and returns false.
bool source_fail(const Source *source, const Token *token, Error *error, const char *format, ...)
    PRINTF_LIKE(4);
