//! The risk that an operation's method and words suggest.

use machvive_openapi::Risk;

/// Each line is `METHOD /path [operationId] [: description]`.
fn assert_all(expected: Risk, cases: &str) {
    let risk = |case: &str| {
        let (head, description) = case.split_once(" : ").map_or((case, None), |(head, text)| (head, Some(text)));
        let head: Vec<_> = head.split(' ').collect();
        Risk::of(&head[0].to_lowercase(), head[1], head.get(2).copied(), description)
    };
    let cases = cases.lines().map(|case| (case.trim(), risk(case.trim())));
    assert_eq!(cases.filter(|&(_, found)| found != expected).collect::<Vec<_>>(), []);
}

#[test]
fn a_get_of_something_that_sounds_like_an_action_reads() {
    assert_all(
        Risk::Read,
        "GET /purchase-orders
        GET /purchase-orders purchaseOrders : Purchase orders
        GET /purchase-orders/{id} purchaseOrder : Purchase order by id
        GET /purchase-orders purchase_orders_list
        GET /checkout/{id}
        GET /checkout/{id} checkout : Checkout
        GET /checkout/{id} checkoutSession : Checkout session details
        GET /checkout getCheckout
        GET /orders/{id}/refund
        GET /orders/{id}/refund refundStatus
        GET /transfers/{id} transfer : Transfer details
        GET /charges : Charges of last month
        GET /charge-points chargePoints
        GET /pay-runs payRuns : Pay runs
        GET /cancel-reasons cancelReasons
        GET /cancellations/{id}
        GET /deleted-items deletedItems : Deleted items
        GET /delete-requests/status
        GET /drop-off-points
        GET /stop-points stopPoints : Stop points
        GET /issues/open openIssues : Open issues
        GET /updates : Updates
        GET /last-update
        GET /tasks/import task_import_list
        GET /issue/createmeta
        GET /files/{id}/can-delete canDelete
        GET /sql executeQuery : Execute a query
        GET /qr createQr : Creates a QR code
        GET /reindex getReindexInfo : Returns how far the reindex is
        GET /similar : Send a website to receive similar ones
        HEAD /orders/{id}",
    );
}

#[test]
fn a_get_that_changes_something_writes() {
    assert_all(
        Risk::Write,
        "GET /views.update
        GET /views.update views_update
        GET /views.publish views_publish
        GET /views.open views_open : Open a view for a user.
        GET /views.push views_push : Push a view onto the stack.
        GET /workflows.updateStep
        GET /files.remote.share files_remote_share : Share a remote file into a channel.
        GET /cache/reset
        GET /jobs/{id}:pause
        GET /api?action=subscribe
        GET /lock/{id} lockThing
        GET /createpad.php
        GET /setText setTextUsingGET
        GET /users/{id}/activate get_users_id_activate
        GET /x : This endpoint allows you to create a note.
        GET /x getSendMail : Send mail to a friend
        GET /x : Send a URL to the screen
        GET /send-url : send-url. Send a message
        GET /x : Notes: Add a note
        GET /products/sync : Sync products from the shop",
    );
}

#[test]
fn whatever_deletes_cancels_or_pays_is_destructive() {
    assert_all(
        Risk::Destructive,
        "DELETE /notes/{id}
        POST /db dropDatabase
        POST /notes clearAll
        POST /invoices/{id} voidInvoice
        POST /invoices/{id}/void
        POST /tables/{name}:truncate
        POST /trash/empty
        POST /x emptyTrash
        POST /x resetDatabase
        POST /x factoryReset
        POST /x closeAccount
        POST /x killProcess
        POST /x list_delete
        POST /x documents_batch_delete_create
        POST /x createDeletionRequest
        POST /x deleteHistory
        POST /x deleteStatus
        POST /x clearHistory
        POST /x archiveAndPurge
        POST /orders/cancel/all
        POST /chat.delete
        POST /#X-Amz-Target=Store.DeleteBucket
        POST /x : Permanently erases the project.
        POST /x : <p>Use this method to remove a member.</p>
        POST /x : Merges two people. This cannot be undone.
        PUT /subscriptions/{id}/cancel
        POST /payments
        POST /purchase-orders
        POST /checkout
        POST /x payInvoice
        POST /x orders_create
        POST /x sendMoney
        POST /x transferFunds
        POST /payments/{id}/capture
        POST /x : Places a product order for a customer
        POST /x : Purchase phone numbers
        GET /posts/delete/{id}
        GET /posts/{id}/delete : Get the post deleted
        GET /x deletePad : Returns true
        GET /x dropDatabase
        GET /delete-history
        GET /x clearAll
        GET /x voidInvoice
        GET /auth.revoke
        GET /apps.uninstall
        GET /orders/{id}/refund refundOrder
        GET /x : Charges the card on file",
    );
}

#[test]
fn the_other_posts_and_puts_write() {
    assert_all(
        Risk::Write,
        "POST /search
        POST /orders/search
        POST /orders listOrders
        POST /orders : Returns the orders that match
        POST /orders/{id} updateOrder
        PUT /orders/{id}
        PUT /cards/order
        POST /cards/order : Reorder the cards
        POST /order-types orderTypesAdd : Create an order type
        POST /payment-links createPaymentLink
        POST /pay-codes
        POST /cancel-reasons createCancelReason
        POST /x previewDelete
        POST /x undoDelete
        POST /x restoreDeletedNote
        POST /x calculateRefund
        POST /x resetPassword
        POST /x clearCache
        POST /drop-down-lists
        PUT /x setAutoDelete
        PATCH /settings/bounce_purge : Update the purge settings
        PUT /x : Update a task. This will cancel its queued runs.",
    );
}
