#include "base/environment.h"
#include "cli/cli.h"
#include "control/commands.h"
#include "gpu/compiler.h"

#include <malloc.h>
#include <signal.h>

typedef ARRAY(Subcommand) Subcommands;

static Subcommands list_subcommands(void) {
    Subcommands list = {0};
    array_push(&list, (Subcommand){"list", "",
                                   "The behaviours that can be run by name, and the other plugins",
                                   subcommand_list});
    services_with (service, subcommands)
        for (const Subcommand *subcommand = service->subcommands; subcommand->name; subcommand++)
            array_push(&list, *subcommand);
    return list;
}

static void print_help(void) {
    Text text = {0};
    text_add(&text,
             "Live-coded particle simulations on the GPU.\n\n"
             "  motes [NAME | FILE.comp | FILE.so | SCENE.ini | SNAPSHOT.motes] [options]\n");
    Subcommands subcommands = list_subcommands();
    array_each (subcommand, &subcommands)
        text_format(&text, "  motes %s%s\n      %s\n", subcommand->name, subcommand->arguments,
                    subcommand->help);
    array_free(&subcommands);
    text_add(&text, "\nOptions:\n");
    options_describe(&text);
    services_with (service, list) {
        text_format(&text, "\n%s:\n", service->list_heading);
        service->list(&text);
    }
    text_add(&text, "\nCommands:\n");
    commands_describe(&text);
    text_add(&text, "\nSettings:\n");
    Settings settings = settings_create();
    array_each (setting, &settings.named.list)
        text_format(&text, "  %-23s %s\n", setting->name, setting->help);
    fputs(text.data, stdout);
    settings_free(&settings);
    text_free(&text);
}

// Its name is null if there is none of that name.
static Subcommand find_subcommand(const char *name) {
    Subcommands subcommands = list_subcommands();
    Subcommand found = {0};
    array_each (subcommand, &subcommands)
        if (string_is(name, subcommand->name)) found = *subcommand;
    array_free(&subcommands);
    return found;
}

static ExitStatus dispatch(int count, char **arguments, Error *error) {
    Subcommand subcommand = find_subcommand(count ? arguments[0] : "");
    if (subcommand.name) {
        const char *last = arguments[count - 1];
        if (!string_is(last, "--help") && !string_is(last, "-h"))
            return subcommand.execute(count - 1, arguments + 1, error);
        printf("motes %s%s\n    %s\n", subcommand.name, subcommand.arguments, subcommand.help);
        return EXIT_FINE;
    }
    char *words = string_format("`motes %s`", count ? arguments[0] : "");
    bool is_left_out = parts_explain(words, error);
    free(words);
    if (is_left_out) return EXIT_BAD_USAGE;

    Options options;
    ExitStatus status = EXIT_FINE;
    if (!options_parse(&options, count, arguments, error))
        status = EXIT_BAD_USAGE;
    else if (options.help)
        print_help();
    else if (options.version)
        printf("motes %s (plugin ABI %d)\n", MOTES_VERSION, MOTES_ABI_VERSION);
    else if (!simulate(&options, error))
        status = EXIT_FAILED;
    options_free(&options);
    return status;
}

int main(int count, char **arguments) {
    // Files and the driver's compiler go through buffers of a few megabytes, which take longer to
    // map afresh than to fill.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    if (compiler_serve(count - 1, arguments + 1)) return EXIT_FINE;
    // A closed pipe or a size limit is then an error from `write`, which gets a message.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Error error = {0};
    ExitStatus status =
        environment_check(&error) ? dispatch(count - 1, arguments + 1, &error) : EXIT_BAD_USAGE;
    messages_error(&(Messages){.stream = stderr}, &error);
    return (int)status;
}
