package dev.weir.connectors.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;

/** Which credentials count when a config has several. */
class AwsClientsTest {
    private static final String KEY = "id: KEY, secret: weir-test-secret";
    private static final String PROFILES = "aws.sharedCredentialsFile";
    private static final String ASSUMED = """
            <AssumeRoleResponse><AssumeRoleResult><Credentials>
            <AccessKeyId>ASSUMED</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>
            <Expiration>2999-01-01T00:00:00Z</Expiration>
            </Credentials></AssumeRoleResult></AssumeRoleResponse>""";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"token: t|KEY", "profile: p|PROFILE", "role: r|KEY ASSUMED", "profile: p, role: r|PROFILE ASSUMED"
            })
    void aProfileBeatsAKeyAndEitherAssumesTheRole(String fields, String signers, @TempDir Path directory)
            throws Exception {
        Path profiles = Files.writeString(
                directory.resolve("credentials"), "[p]\naws_access_key_id=PROFILE\naws_secret_access_key=s\n");
        System.setProperty(PROFILES, profiles.toString());
        try (MockAws aws = new MockAws(call -> call.body().contains("AssumeRole") ? ASSUMED : "");
                ComponentTester tester = new ComponentTester()) {
            tester.output("aws_s3: {bucket: lake, endpoint: '%s', region: us-east-1, credentials: {%s, %s}}"
                            .formatted(aws.endpoint(), KEY, fields))
                    .write(List.of(Message.of("1")));

            assertThat(aws.calls)
                    .extracting(call -> call.header("Authorization").replaceFirst(".*Credential=(\\w+)/.*", "$1"))
                    .containsExactly(signers.split(" "));
        } finally {
            System.clearProperty(PROFILES);
        }
    }

    /** The client is only built, so nothing asks for an instance's metadata. */
    @Test
    void theInstancesRoleBeatsAllElse() throws IOException {
        List<Object> providers = new ArrayList<>();
        try (AwsClients clients = new AwsClients();
                ComponentTester tester =
                        new ComponentTester(Component.processor("client", "", AwsFields.with(), (config, context) -> {
                            providers.add(clients.build(S3Client.builder(), Duration.ZERO, config)
                                    .serviceClientConfiguration()
                                    .credentialsProvider());
                            return Processor.forEach(message -> message);
                        }))) {
            tester.processor(
                    "client: {endpoint: 'http://127.0.0.1:1', region: us-east-1, credentials: {%s, role: r, from_ec2_role: true}}"
                            .formatted(KEY));
        }

        assertThat(providers).singleElement().isInstanceOf(InstanceProfileCredentialsProvider.class);
    }
}
