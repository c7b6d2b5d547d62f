export const TOGGLE_SHADING_COMMAND = 'dogear.toggleSectionShading';
