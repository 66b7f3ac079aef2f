func.return
// -----
func.return // expected-warning {{expects parent op}}
// -----
module {} // expected-error {{never}}
// -----
module {} // expected-error-re {{a {{[b}} c}}
