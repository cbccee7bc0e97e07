package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import java.util.List;

/**
 * A follower's JRaft takes an entry that it has cut from its log for a mismatch, and the leader then steps back through its
 * whole log. Such entries are committed, so they are the same as any leader's, and are taken out of the request.
 */
public final class TrimmedEntries {
    private TrimmedEntries() {}

    public static AppendEntriesRequest withoutEntriesThrough(long index, AppendEntriesRequest request) {
        long known = index - request.getPrevLogIndex();
        if (known <= 0) {
            return request;
        }
        AppendEntriesRequest.Builder rest = request.toBuilder().clearEntries().clearData();
        if (known > request.getEntriesCount()) {
            return rest.setPrevLogIndex(0).setPrevLogTerm(0).build();
        }
        List<EntryMeta> entries = request.getEntriesList();
        long skippedBytes =
                entries.stream().limit(known).mapToLong(EntryMeta::getDataLen).sum();
        return rest.setPrevLogIndex(index)
                .setPrevLogTerm(entries.get((int) known - 1).getTerm())
                .addAllEntries(entries.subList((int) known, entries.size()))
                .setData(request.getData().substring((int) skippedBytes))
                .build();
    }
}
