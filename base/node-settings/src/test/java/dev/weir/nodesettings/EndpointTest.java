package dev.weir.nodesettings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointTest {
    @ParameterizedTest
    @CsvSource({
        "localhost:9092, localhost, 9092",
        "0.0.0.0:0, 0.0.0.0, 0",
        "[::1]:65535, ::1, 65535",
        "[fe80::1%eth0]:1, fe80::1%eth0, 1"
    })
    void readsWhatItPrints(String text, String host, int port) {
        assertThat(Endpoint.parse(text)).isEqualTo(new Endpoint(host, port)).hasToString(text);
    }

    @ParameterizedTest
    @CsvSource({
        "9092, is not HOST:PORT",
        "[::1], is not HOST:PORT",
        "PLAINTEXT://a:1, is not HOST:PORT",
        ":9092, the host is missing",
        "::1:9092, needs brackets",
        "a:, is not a port number",
        "a:65536, is not between 0 and 65535",
        "a b:1, is not a host name"
    })
    void saysWhatIsWrong(String text, String message) {
        assertThatThrownBy(() -> Endpoint.parse(text)).hasMessageContaining(message);
    }
}
