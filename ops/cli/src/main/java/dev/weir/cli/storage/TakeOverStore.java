package dev.weir.cli.storage;

import dev.weir.cli.serve.SettingSources;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Confirmation;
import dev.weir.cli.terminal.Terminal;
import dev.weir.embedded.storage.StoreTakeOver;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "take-over",
        description = {
            "Make this data directory the owner of its object store, after a restore or a move.",
            "The store is named as for 'weir serve': by --config, WEIR_* variables or --set."
        },
        footerHeading = "%nExamples:%n",
        footer = "  weir storage take-over --data-dir restored --set cloud_storage_url=s3://bucket/weir")
final class TakeOverStore implements Runnable {
    @Option(names = "--data-dir", paramLabel = "DIR", description = "The directory (default: ./weir-data).")
    Path dataDir = Path.of("weir-data");

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
    @Nullable
    Path configFile;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting; may be repeated.")
    List<String> flags = new ArrayList<>();

    @Mixin
    Confirmation confirmation = new Confirmation();

    private final Terminal terminal;

    TakeOverStore(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (!Files.isDirectory(dataDir)) {
            throw CommandFailure.usage("--data-dir needs a directory, and '" + dataDir + "' is none");
        }
        Settings settings = SettingSources.read(configFile, terminal.environment(), flags);
        String url = settings.get(TierSettings.CLOUD_STORAGE_URL)
                .orElseThrow(() ->
                        CommandFailure.usage("Name the store with --set " + TierSettings.CLOUD_STORAGE_URL + "=URL"));
        confirmation.ask(
                terminal,
                List.of(
                        "The present owner will be shut out, and the objects that this directory does not know will be deleted."),
                "Make " + dataDir + " the owner of " + url + "?");
        try {
            StoreTakeOver.run(dataDir, settings);
        } catch (IOException e) {
            throw CommandFailure.of(String.valueOf(e.getMessage()));
        }
        terminal.note(dataDir + " now owns " + url);
    }
}
