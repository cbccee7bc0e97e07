/**
 * All that passes between a coordinator and the partitions and groups in its transactions. Every call may be made from
 * any thread and is answered once, on any thread. None relies on order, so a network could stand behind them.
 */
@NullMarked
package dev.weir.broker.transaction.link;

import org.jspecify.annotations.NullMarked;
