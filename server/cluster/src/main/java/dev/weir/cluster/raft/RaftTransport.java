package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.rpc.RaftRpcFactory;
import com.alipay.sofa.jraft.rpc.RpcClient;
import com.alipay.sofa.jraft.rpc.RpcServer;
import com.alipay.sofa.jraft.util.Endpoint;
import com.alipay.sofa.jraft.util.SPI;

/** Tells JRaft, through its service loader, to send over the peer network. */
@SPI(priority = 10)
public final class RaftTransport implements RaftRpcFactory {
    @Override
    public RpcClient createRpcClient(ConfigHelper<RpcClient> helper) {
        return new RaftClient();
    }

    @Override
    public RpcServer createRpcServer(Endpoint endpoint, ConfigHelper<RpcServer> helper) {
        throw new UnsupportedOperationException("RaftServer hands requests to their nodes");
    }

    @Override
    public void registerProtobufSerializer(String className, Object... arguments) {}
}
