package dev.weir.connectors.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;

/** Asks a cluster who it is. */
final class ClusterId {
    private ClusterId() {}

    /** The properties are a producer's or a consumer's. */
    static String of(Map<String, Object> properties, int timeoutMillis)
            throws ExecutionException, InterruptedException {
        Map<String, Object> shared = new HashMap<>(properties);
        shared.keySet().retainAll(AdminClientConfig.configNames());
        Admin admin = Admin.create(shared);
        try {
            return admin.describeCluster(new DescribeClusterOptions().timeoutMs(timeoutMillis))
                    .clusterId()
                    .get();
        } finally {
            admin.close(Duration.ZERO);
        }
    }
}
