package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.embedded.Weir;
import dev.weir.systemtests.CliFixture;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTierTest extends TierContract {
    @Override
    StoreFixture start(Path directory) throws IOException {
        return new DirectoryFixture(directory.resolve("store"));
    }

    @Test
    void aNodeWithoutAStoreRefusesTieredTopicsAndDoesNotStartWithOne(@TempDir Path directory) {
        Weir.Builder node = Weir.builder().dataDir(directory.resolve("data"));
        String create = "topic create old -c remote.storage.enable=true";
        try (Weir plain = node.start()) {
            assertThat(new CliFixture(plain.bootstrapServers(), "", false).failure(create))
                    .contains("needs the node setting cloud_storage_url");
        }
        try (Weir tiered = Weir.builder()
                .dataDir(directory.resolve("data"))
                .set("cloud_storage_url", "file://" + directory.resolve("new/store"))
                .start()) {
            new CliFixture(tiered.bootstrapServers(), "", false).out(create);
        }

        assertThatThrownBy(node::start)
                .hasMessage("topic 'old' has remote.storage.enable, so cloud_storage_url must be set");
        assertThatThrownBy(node.set("cloud_storage_url", "gs://bucket")::start)
                .hasMessageContaining("it must be s3://BUCKET/PREFIX or file://DIRECTORY");
    }
}
