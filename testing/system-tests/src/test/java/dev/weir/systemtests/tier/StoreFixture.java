package dev.weir.systemtests.tier;

import dev.weir.harness.Program;
import dev.weir.tier.store.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** An object store that a test has set up, and can take away for a while. */
interface StoreFixture extends AutoCloseable {
    ObjectStore store();

    /** The command, with the variables that lead it to this store. */
    Program weir();

    /** Returns the value that the metric's label takes. */
    String breakDown() throws Exception;

    void mend() throws Exception;

    @Override
    void close();

    static ObjectStore.Body bodyOf(byte[] bytes) {
        return new ObjectStore.Body() {
            @Override
            public long size() {
                return bytes.length;
            }

            @Override
            public InputStream open(long position, long length) {
                return new ByteArrayInputStream(bytes, (int) position, (int) length);
            }
        };
    }
}
