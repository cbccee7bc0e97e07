package dev.weir.connectors.aws;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;

/** Builds clients from {@link AwsFields}, and closes them together with their credentials. */
public final class AwsClients implements AutoCloseable {
    private static final Duration CREDENTIALS_TIME = Duration.ofSeconds(10);

    private final Deque<AutoCloseable> built = new ArrayDeque<>();

    /** Each setting comes from the first of the blocks that has it. A timeout of zero is none. */
    public <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C extends AutoCloseable> C build(
            B builder, Duration attemptTimeout, Config... blocks) {
        List<Config> settings = List.of(blocks);
        Config credentials = first(settings, AwsFields.CREDENTIALS).get(AwsFields.CREDENTIALS);
        AwsCredentialsProvider provider = providerOf(credentials);
        if (credentials.isSet(AwsFields.ROLE) && !credentials.get(AwsFields.FROM_EC2_ROLE)) {
            provider = keep(StsAssumeRoleCredentialsProvider.builder()
                    .stsClient(finish(StsClient.builder(), CREDENTIALS_TIME, provider, settings))
                    .refreshRequest(AssumeRoleRequest.builder()
                            .roleArn(credentials.get(AwsFields.ROLE).orElseThrow())
                            .externalId(credentials.get(AwsFields.EXTERNAL_ID).orElse(null))
                            .roleSessionName("weir")
                            .build())
                    .build());
        }
        return finish(builder, attemptTimeout, provider, settings);
    }

    /**
     * Says what was being done, and what the service calls the failure. If the service did not answer, it is a {@link
     * ConnectException}, so that a fallback passes the output by until it connects.
     */
    public static IOException failure(String doing, RuntimeException cause) {
        String code = cause instanceof AwsServiceException refusal
                        && refusal.awsErrorDetails() != null
                        && refusal.awsErrorDetails().errorCode() != null
                ? " (" + refusal.awsErrorDetails().errorCode() + ")"
                : "";
        String message = "cannot " + doing + code;
        IOException failure =
                cause instanceof SdkClientException ? new ConnectException(message) : new IOException(message);
        failure.initCause(cause);
        return failure;
    }

    @Override
    public void close() throws IOException {
        try {
            while (!built.isEmpty()) {
                built.pop().close();
            }
        } catch (Exception e) {
            throw new IOException("an AWS client did not close", e);
        }
    }

    private <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C extends AutoCloseable> C finish(
            B builder, Duration attemptTimeout, AwsCredentialsProvider provider, List<Config> settings) {
        builder.credentialsProvider(provider);
        builder.httpClientBuilder(UrlConnectionHttpClient.builder());
        builder.overrideConfiguration(override -> {
            // The engine retries what fails, in order and with backoff. One retry here hides a connection that went
            // stale.
            override.retryStrategy(AwsRetryStrategy.standardRetryStrategy().toBuilder()
                    .maxAttempts(2)
                    .build());
            override.apiCallAttemptTimeout(attemptTimeout.isZero() ? null : attemptTimeout);
            first(settings, AwsFields.CREDENTIALS)
                    .get(AwsFields.CREDENTIALS)
                    .get(AwsFields.PROFILE)
                    .ifPresent(override::defaultProfileName);
        });
        first(settings, AwsFields.REGION).get(AwsFields.REGION).map(Region::of).ifPresent(builder::region);
        first(settings, AwsFields.ENDPOINT).get(AwsFields.ENDPOINT).ifPresent(builder::endpointOverride);
        return keep(builder.build());
    }

    /** In Benthos's order of precedence. */
    private AwsCredentialsProvider providerOf(Config credentials) {
        if (credentials.get(AwsFields.FROM_EC2_ROLE)) {
            return keep(InstanceProfileCredentialsProvider.builder().build());
        } else if (credentials.isSet(AwsFields.PROFILE)) {
            return keep(ProfileCredentialsProvider.create(
                    credentials.get(AwsFields.PROFILE).orElseThrow()));
        } else if (credentials.isSet(AwsFields.ID)) {
            String id = credentials.get(AwsFields.ID).orElseThrow();
            String secret = credentials.get(AwsFields.SECRET).orElseThrow().reveal();
            return StaticCredentialsProvider.create(credentials
                    .get(AwsFields.TOKEN)
                    .<AwsCredentials>map(token -> AwsSessionCredentials.create(id, secret, token.reveal()))
                    .orElseGet(() -> AwsBasicCredentials.create(id, secret)));
        }
        return keep(DefaultCredentialsProvider.builder().build());
    }

    private static Config first(List<Config> blocks, Field<?> field) {
        return blocks.stream().filter(block -> block.isSet(field)).findFirst().orElse(blocks.get(0));
    }

    private <T extends AutoCloseable> T keep(T resource) {
        built.push(resource);
        return resource;
    }
}
