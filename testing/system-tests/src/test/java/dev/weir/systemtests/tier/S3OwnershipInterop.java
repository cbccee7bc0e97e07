package dev.weir.systemtests.tier;

import java.nio.file.Path;

class S3OwnershipInterop extends OwnershipContract {
    @Override
    StoreFixture start(Path parent) throws Exception {
        return new S3Fixture(parent);
    }
}
