package dev.weir.connectors.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.ComponentTester;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MysqlDsnTest {
    @Test
    void aPasswordMayHoldAnyCharacterAndStaysOutOfTheUrl() {
        Dsn dsn = MysqlDsn.parse("me:p@ss/w:rd?(x)@tcp([::1]:3307)/shop?tls=true&timeout=2s&sql_mode=%27ANSI%27");
        assertThat(dsn.url()).isEqualTo("jdbc:mariadb://[::1]:3307/shop");
        assertThat(dsn.properties())
                .containsAllEntriesOf(Map.of(
                        "user", "me", "password", "p@ss/w:rd?(x)", "sslMode", "verify-full", "connectTimeout", "2000"));
        assertThat(dsn.properties().get("sessionVariables")).endsWith(",sql_mode='ANSI'");
    }

    @Test
    void whatIsLeftOutIsAsInGo() {
        assertThat(Stream.of("/", "me@/shop", "me:@tcp(db)/shop")
                        .map(dsn -> MysqlDsn.parse(dsn).toString()))
                .containsExactly(
                        "mariadb://127.0.0.1:3306/", "mariadb://127.0.0.1:3306/shop", "mariadb://db:3306/shop");
    }

    @Test
    void aMistakeIsNamedWithoutQuotingThePassword() {
        Map.of(
                        "mysql://me:hunter2@db/shop", "of the form",
                        "me:hunter2@tcp(db)", "of the form",
                        "me:hunter2@db:3306/shop", "of the form",
                        "me:hunter2@unix(/run/db.sock)/shop", "Unix socket",
                        "me:hunter2@tcp(db)/shop?tls=custom", "tls must be",
                        "me:hunter2@tcp(db)/shop?loc=Nowhere", "time zone",
                        "me:hunter2@tcp(db)/shop?allowAllFiles=true", "allowAllFiles is unsupported")
                .forEach((dsn, cause) -> assertThatThrownBy(() -> MysqlDsn.parse(dsn))
                        .hasMessageContaining(cause)
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aQuestionMarkInAStringOrACommentIsNoParameter() {
        SqlQuery query = SqlQuery.of(
                SqlDialect.MYSQL,
                "SELECT /*+ HINT */ 'a\\'?', \"?\", `?`, $1, 1--?; # ?",
                Optional.of(Mapping.compile("root = [1]")));
        assertThat(query.sql()).isEqualTo("SELECT /*+ HINT */ 'a\\'?', \"?\", `?`, $1, 1--?");
        assertThat(query.arity()).isOne();
    }

    @Test
    void withoutTheDriverTheErrorSaysWhichToAdd() {
        try (ComponentTester tester = new ComponentTester()) {
            assertThatThrownBy(() -> tester.output("sql_raw: {driver: mysql, dsn: /shop, query: SELECT 1}"))
                    .hasMessageContaining("org.mariadb.jdbc:mariadb-java-client");
        }
    }
}
