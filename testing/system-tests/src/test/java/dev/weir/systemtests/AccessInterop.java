package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Ports;
import java.nio.file.Path;

class AccessInterop extends AccessContract {
    private final String secured = Ports.LOOPBACK + ":" + Ports.free();

    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        String jaas =
                "listener.name.sasl_plaintext.%s.sasl.jaas.config=org.apache.kafka.common.security.%sLoginModule required %s;";
        return ApacheKafka.prepareWithListener(
                directory,
                "SASL_PLAINTEXT://" + secured,
                "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT",
                "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users=User:ANONYMOUS;User:admin",
                "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
                jaas.formatted("plain", "plain.Plain", "user_admin=\"%s\" user_ada=\"%1$s\"".formatted(PASSWORD)),
                jaas.formatted("scram-sha-256", "scram.Scram", ""),
                jaas.formatted("scram-sha-512", "scram.Scram", ""));
    }

    @Override
    String securedAddress() {
        return secured;
    }
}
