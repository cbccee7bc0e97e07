package dev.weir.systemtests.tier;

import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.tier.store.DirectoryStore;
import dev.weir.tier.store.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** It breaks as a mount does, by vanishing. */
final class DirectoryFixture implements StoreFixture {
    private final Path root;
    private final ObjectStore store;

    DirectoryFixture(Path root) throws IOException {
        this.root = root;
        store = new DirectoryStore(root);
    }

    @Override
    public ObjectStore store() {
        return store;
    }

    @Override
    public Program weir() {
        return WeirProcess.fromClassPath().withVariable("WEIR_CLOUD_STORAGE_URL", "file://" + root);
    }

    @Override
    public String breakDown() throws IOException {
        Files.move(root, root.resolveSibling("away"));
        return "down";
    }

    @Override
    public void mend() throws IOException {
        Files.move(root.resolveSibling("away"), root);
    }

    @Override
    public void close() {}
}
