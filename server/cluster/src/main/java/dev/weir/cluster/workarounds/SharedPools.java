package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.rpc.RpcUtils;
import com.alipay.sofa.jraft.util.ThreadPoolsFactory;
import com.alipay.sofa.jraft.util.Utils;
import com.alipay.sofa.jraft.util.concurrent.DefaultFixedThreadsExecutorGroup;
import com.alipay.sofa.jraft.util.concurrent.FixedThreadsExecutorGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * JRaft's static thread pools are shared by all the nodes in a JVM, and it offers no call that stops them. A cluster that
 * has been closed would leave their threads in its application.
 */
public final class SharedPools {
    private static final int IDLE_SECONDS = 3;
    private static final Map<String, String> FIELD_BY_CLASS = Map.of(
            ThreadPoolsFactory.class.getName() + "$GlobalThreadPoolHolder",
            "INSTANCE",
            ThreadPoolsFactory.class.getName() + "$InternalClosureExecutorHolder",
            "INSTANCE",
            Utils.class.getName(),
            "CLOSURE_EXECUTOR",
            RpcUtils.class.getName(),
            "RPC_CLOSURE_EXECUTOR");

    /** Tells replicators that a peer is not connected. JRaft's own threads for that would never end. */
    private static final FixedThreadsExecutorGroup FAILED_SENDS =
            new DefaultFixedThreadsExecutorGroup(new ExecutorService[] {
                new ThreadPoolExecutor(
                        0,
                        1,
                        IDLE_SECONDS,
                        TimeUnit.SECONDS,
                        new LinkedBlockingQueue<>(),
                        new DefaultThreadFactory("weir-raft-failures", true))
            });

    private SharedPools() {}

    public static void letIdleThreadsEnd(NodeOptions options) {
        options.setAppendEntriesExecutors(FAILED_SENDS);
        FIELD_BY_CLASS.forEach((owner, field) -> {
            ThreadPoolExecutor pool = poolIn(owner, field);
            pool.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
            pool.allowCoreThreadTimeOut(true);
        });
    }

    private static ThreadPoolExecutor poolIn(String owner, String name) {
        try {
            Field field = Class.forName(owner).getDeclaredField(name);
            field.setAccessible(true);
            return (ThreadPoolExecutor) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This version of JRaft has no " + owner + "." + name, e);
        }
    }
}
