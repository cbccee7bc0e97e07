package dev.weir.bench;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;

/** Brokers behind TLS or SASL. Over TLS both sides have the same kind of key, and the JDK's default cipher. */
final class SecuredContenders {
    private SecuredContenders() {}

    static Contender weirOverTls(String setting) {
        return new Contender("Weir", Contender.Product.WEIR, directory -> {
            TlsIdentity identity = TlsIdentity.create(directory, "broker");
            BrokerProcess broker = WeirProcess.serve(
                    Contender.launcher(""),
                    directory,
                    "--set=" + setting,
                    "--set=tls_cert_file=" + identity.certificate(),
                    "--set=tls_key_file=" + identity.key());
            return broker.reachedBy(identity.trustedAt(broker.bootstrapServers()));
        });
    }

    static Contender kafkaOverTls() {
        return new Contender("Apache Kafka", Contender.Product.KAFKA, directory -> {
            TlsIdentity identity = TlsIdentity.create(directory, "broker");
            String address = Ports.LOOPBACK + ":" + Ports.free();
            return ApacheKafka.prepareWithListener(
                            directory,
                            "SSL://" + address,
                            "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL",
                            identity.asKafkaKeyStore())
                    .reachedBy(identity.trustedAt(address));
        });
    }

    /** It has one shard, or two users would differ by where their connections and lanes happened to fall. */
    static Contender weirWithSasl(String setting) {
        return new Contender("Weir", Contender.Product.WEIR, directory -> {
            BrokerProcess broker = WeirProcess.serve(
                    Contender.launcher(""),
                    directory,
                    "--set=shards=1",
                    "--set=" + setting,
                    "--set=enable_sasl=true",
                    "--set=bootstrap_user=admin:admin");
            return broker.reachedBy(broker.clients().as("admin", "admin", "SCRAM-SHA-256"));
        });
    }
}
