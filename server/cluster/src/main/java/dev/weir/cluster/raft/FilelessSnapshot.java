package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.google.protobuf.Message;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A snapshot whose files JRaft never sees, since Weir copies them itself. */
abstract class FilelessSnapshot extends SnapshotReader {
    @Override
    public final String getPath() {
        return "";
    }

    @Override
    public final Set<String> listFiles() {
        return Set.of();
    }

    @Override
    public final @Nullable Message getFileMeta(String name) {
        return null;
    }

    @Override
    public final boolean init(Void options) {
        return true;
    }

    @Override
    public final void shutdown() {}
}
