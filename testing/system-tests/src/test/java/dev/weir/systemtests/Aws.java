package dev.weir.systemtests;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import dev.weir.harness.S3Server;
import dev.weir.harness.WeirProcess;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;

/** Clients and processes that know only a loopback endpoint and fixed credentials. */
public final class Aws {
    private Aws() {}

    public static <B extends AwsClientBuilder<B, C>, C> C client(B builder, String endpoint) {
        return builder.region(Region.US_EAST_1)
                .endpointOverride(URI.create(endpoint))
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)))
                .build();
    }

    /** {@code weir run} of one of the connectors' examples. */
    static Program example(String name, BrokerProcess broker) {
        return WeirProcess.fromClassPath()
                .with(
                        "run",
                        "--set",
                        "http.enabled=false",
                        Checkout.root()
                                .resolve("examples/connectors/" + name + ".yaml")
                                .toString())
                .withVariable("BROKERS", broker.bootstrapServers())
                .withVariable("AWS_REGION", "us-east-1")
                .withVariable("AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY)
                .withVariable("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY)
                .withVariable("AWS_EC2_METADATA_DISABLED", "true");
    }
}
