import type { RoleName } from '../core/state';
import * as all from './all';
import type { Role } from './role';

const ROLES = new Map<RoleName, Role>(Object.entries(all));

export function roleNamed(name: RoleName): Role {
  const role = ROLES.get(name);
  if (!role) throw new Error(`There is no role "${name}".`);
  return role;
}
