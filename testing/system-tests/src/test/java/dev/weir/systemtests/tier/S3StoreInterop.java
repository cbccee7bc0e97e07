package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.harness.Program;
import dev.weir.harness.S3Server;
import dev.weir.tier.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3StoreInterop extends ObjectStoreContract {
    private S3Fixture s3;

    @Override
    StoreFixture start(Path directory) throws Exception {
        s3 = new S3Fixture(directory);
        return s3;
    }

    @Test
    void theServerChecksWhatItIsSent() {
        AtomicInteger opened = new AtomicInteger();
        ObjectStore.Body changing = new ObjectStore.Body() {
            @Override
            public long size() {
                return 1;
            }

            @Override
            public InputStream open(long position, long length) {
                return new ByteArrayInputStream(new byte[] {(byte) Math.min(1, opened.getAndIncrement())});
            }
        };

        assertThatThrownBy(() -> s3.store().put("garbled/x", changing, () -> false))
                .hasMessageContaining("BadDigest");
    }

    @ParameterizedTest
    @CsvSource({
        "s3://no-such-bucket, " + S3Server.SECRET_KEY + ", NoSuchBucket",
        S3Fixture.URL + ", wrong, SignatureDoesNotMatch"
    })
    void aWrongBucketOrKeyStopsTheStart(String url, String secret, String code, @TempDir Path directory)
            throws Exception {
        Program.Result result = s3.weir()
                .withVariable("AWS_SECRET_ACCESS_KEY", secret)
                .withVariable("WEIR_CLOUD_STORAGE_URL", url)
                .with("serve", "--data-dir", directory.toString(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
                .run();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err())
                .contains("cloud_storage_url=" + url + " does not work", code)
                .hasLineCount(1);
    }
}
