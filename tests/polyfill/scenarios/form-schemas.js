import { TYPES } from './controls.js';

/** The schema of a form with these controls: each property as text, so that the order of keys counts. */
const schemaOf = (controls) => async (kit) => {
  const { properties, ...rest } = (await kit.form(controls)).tool.inputSchema;
  return [rest, ...Object.entries(properties).map((entry) => JSON.stringify(entry))];
};

/** An input for each of the types with each of the attributes, named after both. */
const inputs = (types, attributes) =>
  schemaOf(
    types.flatMap((type) => attributes.map((more) => `<input type=${type} name="${type} ${more}" ${more}>`)).join(''),
  );

export default {
  'every type': inputs(TYPES, ['', 'required', 'disabled', 'readonly', 'multiple', 'toolparamdescription=Described']),
  'lengths and defaults are left out': inputs(['text'], ['minlength=1 maxlength=5 value=a placeholder=b title=c']),
  patterns: inputs(TYPES, ['pattern=a+', 'pattern=(', 'pattern=[a-z-]', 'pattern', 'pattern=b toolparamdescription=D']),

  'numbers and ranges': inputs(
    ['number', 'range'],
    [
      ...['min=1', 'max=9', 'min=5 max=2', 'min=200', 'max=-5', 'min=x max=y', 'min=1e2', 'min=+1', 'min=.5', 'min=1.'],
      ...['step=any', 'step=ANY', 'step=0', 'step=-1', 'step=x', 'step=0.01', 'step=5 min=10', 'step=5 min=3'],
      ...['step=0.1 min=0.3', 'step=0.1 min=0.35', 'step=2 value=3', 'step=2 value=3 min=0', 'step=2 min=-4'],
    ],
  ),

  'steps of dates and times': inputs(
    ['time', 'datetime-local', 'date', 'month', 'week'],
    ['step=120', 'step=60', 'step=59', 'step=1', 'step=0.5', 'step=0.001', 'step=any', 'step=0', 'min=1 max=2'],
  ),

  textareas: schemaOf(`<textarea name=a pattern=a required maxlength=3>text</textarea>
    <textarea name=b readonly></textarea><textarea name=c disabled></textarea>`),

  selects: schemaOf(`<select name=empty></select><select name=many multiple required><option>a<option value=2>b</select>
    <select name=one required><option value="">Pick<option>  spaced   text <option value=x label=Label>Text
    <option disabled>off<optgroup label=Group disabled><option>in</optgroup><option value=x>again<option></select>`),

  groups: schemaOf(`<label><input type=radio name=r value=1> One </label><input type=radio name=r id=two required>
    <label for=two>Two</label><label for=two>Deux</label><input type=radio name=r value=3 disabled>
    <label><input type=checkbox name=c value=a toolparamdescription=Own>A</label><input type=checkbox name=c value=b>
    <label><input type=radio name=alone>Alone</label><input type=checkbox name=d><input type=checkbox name=d disabled>`),

  'descriptions of groups': schemaOf(`<fieldset toolparamdescription=Outer><legend>Legend</legend>
    <fieldset toolparamdescription=Inner><input type=radio name=in><input type=radio name=in><input type=radio name=across>
    <input name=text><input type=radio name=alone></fieldset><input type=radio name=across>
    <fieldset><input type=checkbox name=bare><input type=checkbox name=bare></fieldset></fieldset>`),

  descriptions: schemaOf(`<label>Label <input name=a toolparamdescription=Own aria-description=Aria></label>
    <label>Label <b>bold</b><input name=b aria-description=Aria> after</label><input name=c aria-description=Aria>
    <label for=d>One</label><label for=d> Two\n lines </label><input name=d id=d><input name=e aria-label=Ignored>
    <label>Pick <select name=f><option>inner</select></label><label>When <input name=g type=date></label>
    <label><input name=h toolparamdescription aria-description=Aria></label><label>&nbsp;<input name=i></label>`),

  names: schemaOf(`<input><input name=""><input name=" padded "><input name=__proto__><input name="a[b]"><input name=é>
    <input name=twice><input name=twice><input name=mixed type=radio><input name=mixed type=checkbox>
    <input name=shared><button name=shared></button><input name=pictured><input name=pictured type=image><input name=2><input name=1 required>`),

  "names that hide a form's members": schemaOf(
    ['elements', 'getAttribute', 'isConnected', 'matches', 'localName', 'length']
      .map((name) => `<input name=${name}>`)
      .join(''),
  ),

  'other elements': schemaOf(`<output name=a></output><object name=b></object><fieldset name=c></fieldset>
    <button name=d></button><x-control name=e></x-control>
    <fieldset disabled><legend><input name=legend></legend><input name=off></fieldset><input name=away form=other>`),
};
