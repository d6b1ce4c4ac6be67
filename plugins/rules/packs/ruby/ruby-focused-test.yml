id: ruby-focused-test
language: ruby
severity: error
message: A focused test switches the other tests off
note: >-
  RSpec runs only the focused examples, so the suite passes while the rest are not run. Remove the
  `f` or the `focus` tag.
rule:
  kind: argument_list
  any:
    - all:
        - regex: '^\(?["''A-Z]'
        - inside: {regex: '^(RSpec\.)?f(it|describe|context|specify|example|scenario)[ (]', has: {field: block, regex: .}}
    - all:
        - has: {regex: '^(:focus|focus: true|:focus => true)$'}
        - inside: {regex: '^(RSpec\.)?(it|describe|context|specify|example|scenario|feature)[ (]'}
metadata:
  class: focused-test
  words: ['fit ', fit(, fdescribe, fcontext, fspecify, fexample, fscenario, ':focus', 'focus: true']
  bad:
    - |
      fit "adds tea" do
        expect(cart.add(:tea).size).to eq(1)
      end
    - |
      RSpec.describe Cart, :focus do
        it("starts empty") { expect(subject).to be_empty }
      end
  good:
    - |
      config.filter_run_when_matching :focus
      image.fit("cover")
      it "moves the cursor" do
        field.trigger(:focus)
      end
