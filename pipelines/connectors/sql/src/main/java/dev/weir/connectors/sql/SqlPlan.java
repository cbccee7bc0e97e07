package dev.weir.connectors.sql;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Config;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** What lint makes of the config of an SQL component. */
record SqlPlan(Config config, SqlDialect dialect, Dsn dsn, List<SqlQuery> queries) {
    /** The failure of a JDBC batch repeats a whole statement with its values; the server's own words follow it. */
    IOException failure(String doing, SQLException failure) {
        return new IOException("cannot " + doing + " " + dsn, requireNonNullElse(failure.getNextException(), failure));
    }

    SqlPlan withProperty(String name, String value) {
        return new SqlPlan(config, dialect, dsn.with(name, value), queries);
    }
}
