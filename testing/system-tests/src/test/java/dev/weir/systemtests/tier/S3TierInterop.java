package dev.weir.systemtests.tier;

import java.nio.file.Path;

class S3TierInterop extends TierContract {
    @Override
    StoreFixture start(Path directory) throws Exception {
        return new S3Fixture(directory);
    }
}
