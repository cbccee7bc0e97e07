package dev.weir.systemtests.tier;

import java.io.IOException;
import java.nio.file.Path;

class DirectoryStoreTest extends ObjectStoreContract {
    @Override
    StoreFixture start(Path directory) throws IOException {
        return new DirectoryFixture(directory.resolve("store"));
    }
}
