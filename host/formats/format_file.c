#include "formats/format_file.h"

#include "behaviour/guarded_call.h"

#include <math.h>
#include <sys/stat.h>

// A hook that goes this long without asking the host for more is taken to be stuck. The bundled
// readers stop the programs that they run well before.
static const double STUCK_SECONDS = 120, SECONDS_PER_BYTE_READ = 2e-6;

static const char *const hook_names[] = {
    "open_points", "read_rows",    "open_picture", "seek_picture", "open_sound",    "read_sound",
    "read_mesh",   "write_points", "write_cells",  "write_index",  "write_picture", "begin_video",
    "add_frame",   "add_sound",    "end_video",    "close"};

static int report_failure(motes_file *api, uint32_t line, const char *message) {
    FormatFile *file = (FormatFile *)api;
    file->failures++;
    return fail_at(file->error, api->path, (int)MIN(line, INT32_MAX), "%s", message);
}

static void add_note(motes_file *api, const char *message) {
    Strings *notes = &((FormatFile *)api)->notes;
    if (notes->count < 256 && !strings_have(notes, message)) strings_add(notes, message);
}

static uint64_t inode_of(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

static void set_stream(FormatFile *file, FILE *stream) {
    file->api.stream = stream;
    file->descriptor = fileno(stream);
    file->inode = inode_of(file->descriptor);
}

static void begin(FormatFile *file, const Format *format, const char *path, FILE *stream) {
    file->format = format;
    file->api.size = sizeof file->api;
    file->api.path = string_copy(path);
    set_stream(file, stream);
    file->api.folder = format->folder;
    file->api.fail = report_failure;
    file->api.note = add_note;
}

bool format_file_read(FormatFile *file, const Format *format, const char *path, Error *error) {
    *file = (FormatFile){0};
    FILE *stream = file_open(path, &file->api.length, error);
    if (stream) begin(file, format, path, stream);
    return stream;
}

bool format_file_write(FormatFile *file, const Format *format, const char *path, Error *error) {
    *file = (FormatFile){0};
    // A video needs a name, for another program to write it.
    bool (*open)(NewFile *, const char *, Error *) =
        format->info.begin_video ? new_file_open : new_file_open_or_reuse;
    if (!open(&file->output, path, error)) return false;
    begin(file, format, path, file->output.stream);
    file->api.temporary = file->output.temporary;
    return true;
}

// One call on its way through guarded_call.
typedef struct {
    FormatFile *file;
    FormatCall *call;
    int result;
} Calling;

static int call_hook(const motes_format_info *info, motes_file *api, FormatCall *call) {
    void *pointer = call->pointer;
    switch (call->hook) {
    case FORMAT_OPEN_POINTS: return info->open_points(api, pointer);
    case FORMAT_READ_ROWS: return info->read_rows(api, (uint32_t)call->first, call->count, pointer);
    case FORMAT_OPEN_PICTURE: return info->open_picture(api, pointer);
    case FORMAT_SEEK_PICTURE: return info->seek_picture(api, pointer, call->seconds);
    case FORMAT_OPEN_SOUND: return info->open_sound(api);
    case FORMAT_READ_SOUND: return info->read_sound(api, pointer, &call->count);
    case FORMAT_READ_MESH: return info->read_mesh(api, pointer);
    case FORMAT_WRITE_POINTS: return info->write_points(api, pointer);
    case FORMAT_WRITE_CELLS: return info->write_cells(api, pointer);
    case FORMAT_WRITE_INDEX: return info->write_index(api, pointer, call->count);
    case FORMAT_WRITE_PICTURE: return info->write_picture(api, pointer);
    case FORMAT_BEGIN_VIDEO: return info->begin_video(api, pointer);
    case FORMAT_ADD_FRAME: return info->add_frame(api, pointer);
    case FORMAT_ADD_SOUND: return info->add_sound(api, call->first, pointer, call->count);
    case FORMAT_END_VIDEO: return info->end_video(api);
    default: info->close(api); return 1;
    }
}

static void dispatch(void *context) {
    Calling *calling = context;
    calling->result = call_hook(&calling->file->format->info, &calling->file->api, calling->call);
}

static bool keep_waiting(void *context, double seconds) {
    const Calling *calling = context;
    double usual = STUCK_SECONDS + SECONDS_PER_BYTE_READ * (double)calling->file->api.length;
    // An encoder may leave most of its work until it has every frame.
    if (calling->call->hook == FORMAT_END_VIDEO) usual = INFINITY;
    return seconds < guarded_call_limit(usual);
}

// If the plugin has closed the stream, puts a harmless one in its place and returns true.
static bool mend_stream(FormatFile *file) {
    NewFile *output = &file->output;
    bool was_behind = output->stream && file->api.stream != output->stream;
    if (was_behind ? output->behind != NULL : inode_of(file->descriptor) == file->inode)
        return false;
    if (was_behind) {
        file->api.stream = output->stream;
        return true;
    }
    set_stream(file, fopen("/dev/null", "r+e"));
    if (output->stream) output->stream = file->api.stream;
    return true;
}

bool format_file_call(FormatFile *file, FormatCall *call, Error *error) {
    const char *path = file->api.path, *plugin = file->format->path;
    if (file->has_crashed) return fail_at(error, path, 0, "its plugin, %s, has crashed", plugin);
    Calling calling = {file, call};
    // The threads that start during a write may be the host's own, which write behind.
    GuardedCall guarded = {dispatch, keep_waiting, &calling, .adopts_threads = !file->output.stream,
                           .times_only_stalls = true};
    int failures = file->failures;
    file->error = error;
    CallEnd end = CALL_RETURNED;
    bool is_for_picture = call->hook == FORMAT_WRITE_PICTURE || call->hook == FORMAT_CLOSE;
    if (!(is_for_picture && file->output.stream && format_writes_in_parallel(file->format)))
        end = guarded_call(&guarded);
    else
        dispatch(&calling);
    bool has_closed = mend_stream(file);
    if (end == CALL_RETURNED && !has_closed && (calling.result || file->failures > failures))
        return calling.result != 0;

    Text how = {0};
    file->has_crashed = end != CALL_RETURNED || has_closed;
    if (end != CALL_RETURNED)
        guarded_call_describe(&guarded, end, &how);
    else if (has_closed)
        text_add(&how, "closed the stream, which is for motes to do");
    else
        text_add(&how, "failed, and did not say why");
    fail_at(error, path, 0, "the %s hook of %s %s", hook_names[call->hook], plugin, how.data);
    error->kind = ERROR_IN_PLUGIN;
    text_free(&how);
    return false;
}

bool format_file_fail_short(const FormatFile *file, Error *error) {
    fail_at(error, file->api.path, 0, "%s returned before it had taken every row",
            file->format->path);
    error->kind = ERROR_IN_PLUGIN;
    return false;
}

bool format_file_close(FormatFile *file, bool keep, Error *error) {
    if (!file->format) return false;
    if (file->format->info.close && !file->has_crashed)
        keep &= format_file_call(file, &(FormatCall){FORMAT_CLOSE}, error);
    if (file->output.stream)
        keep = new_file_close(&file->output, keep, error);
    else
        fclose(file->api.stream);
    free((char *)file->api.path);
    strings_free(&file->notes);
    *file = (FormatFile){0};
    return keep;
}

bool format_file_save(const Format *format, const char *path, FormatCall call, Error *error) {
    FormatFile file;
    if (!format_file_write(&file, format, path, error)) return false;
    bool written = format_file_call(&file, &call, error) && !file.failures;
    return format_file_close(&file, written, error);
}
